package dev.respite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Platforms;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replies that tell only a part of what happened. */
class PartialRepliesTest extends Scenario {
    private final Guard meta = guard(Platforms.META).maxWait(Duration.ZERO).build();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'err",
                "{'error':",
                "{'error':{'type':'x',",
                "{'error':{'message':'(#4) Appl",
                "{'error':{'code':4"
            })
    void anErrorInsideASuccessThatBreaksOffDoesNotEndAProbedBlock(String start) {
        clock.set(refuse(meta, FEED, metaError(4)).until());

        assertThat(meta.attempt(FEED, () -> reply(200, start)).isRight()).isTrue();

        assertThat(waitOf(refuse(meta, FEED, metaError(4)))).hasMinutes(10);
    }

    @Test
    void aSuccessThatIsMerelyLongDoes() {
        Guard tiktok = guard(Platforms.TIKTOK).maxWait(Duration.ZERO).build();
        Call call =
                Call.of("POST", "https://open.tiktokapis.com/v2/video/list/").account("a");
        Block first = refuse(tiktok, call, reply(429, "{'error':{'code':'rate_limit_exceeded'}}"));
        Duration firstWait = waitOf(first);
        clock.set(first.until());
        byte[] videos = ("{\"data\":\"" + "x".repeat(100_000) + "\"}").getBytes(UTF_8);

        assertThat(tiktok.attempt(call, () -> Reply.ofBytes(200, Map.of(), videos))
                        .isRight())
                .isTrue();

        assertThat(waitOf(refuse(tiktok, call, reply(429, "{'error':{'code':'rate_limit_exceeded'}}"))))
                .isEqualTo(firstWait);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRefusalOfALaterRequestStartsItsBlockAndIsNeverRepeated(boolean marked) throws Exception {
        Guard guard = guard(Platforms.HTTP).build();
        Reply later = marked ? retryAfter(1).afterPartialSend() : retryAfter(1).to(Call.of("PUT", ITEMS.uri()));
        Script script = new Script(later, OK);

        assertThat(guard.execute(ITEMS, script)).isSameAs(later);
        assertThat(guard.check(ITEMS)).isPresent();
    }
}
