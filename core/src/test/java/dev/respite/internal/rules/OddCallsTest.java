package dev.respite.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platform;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls put together at random from the words that the tables look for. */
class OddCallsTest extends Scenario {
    private static final String[] SEGMENTS =
            ("api v10 v3 v5 2 12 1.1 55 act_55 act_ 1_2 me Cafe24 feed insights threads media upload"
                            + " messages channels webhooks interactions @original bot1:A file sendMessage services chat.postMessage"
                            + " youtube videos accounts stats helix chat shoutouts xrpc open_api ad_accounts events r %20 é a,b $1")
                    .split(" ", -1);
    private static final String[] FIELDS = {
        "chat_id", "channel", "broadcaster_id", "advertiser_id", "command", "upload_id"
    };
    private static final String[] VALUES = {"", "7", "-7", "@News", "init", "a%20for%20b", "%0A", "%", "x".repeat(600)};

    @ParameterizedTest
    @MethodSource("dev.respite.platform.Platforms#all")
    void eachIsPlacedInBucketsThatAnOperatorCanName(Platform platform) {
        Random random = new Random(16);
        Rulebook rulebook = new Rulebook(platform);

        for (int i = 0; i < 400; i++) {
            Call call = randomCall(random);
            Reply refusal =
                    reply(429, "{'error':{'code':4}}", "Retry-After: 5", "X-RateLimit-Bucket: " + random.nextInt(3));
            List<String> names = new ArrayList<>(rulebook.route(call).buckets());
            rulebook.read(call, refusal, clock.millis())
                    .limits()
                    .forEach(limit -> names.add(limit.scope().bucket()));

            for (String name : names) {
                assertThat(name).doesNotContain("\n").hasSizeLessThan(300);
                assertThatCode(() -> assertThat(rulebook.bucketNamed(name)).isEqualTo(name))
                        .as("%s of %s", name, call.uri())
                        .doesNotThrowAnyException();
            }
        }
    }

    private static Call randomCall(Random random) {
        StringBuilder url = new StringBuilder("https://a.example");
        random.ints(random.nextInt(5), 0, SEGMENTS.length)
                .forEach(index -> url.append('/').append(SEGMENTS[index]));
        url.append('?')
                .append(FIELDS[random.nextInt(FIELDS.length)])
                .append('=')
                .append(VALUES[random.nextInt(VALUES.length)]);
        return Call.of(random.nextBoolean() ? "GET" : "POST", url.toString());
    }
}
