package dev.respite.internal.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedMastodon;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MastodonTest extends Scenario {
    private static final Call POST = call("POST /api/v1/statuses");
    private static final Call READ = call("GET /api/v1/timelines/home");

    private final Guard guard = guard(Platforms.MASTODON).build();
    private final SimulatedMastodon mastodon = new SimulatedMastodon(clock);

    private static Call call(String request) {
        String[] parts = request.split(" ", 2);
        return Call.of(parts[0], "https://mastodon.social" + parts[1]).account("a");
    }

    private static Reply window(int status, int limit, int remaining, String reset, String... more) {
        String headers = "X-RateLimit-Limit: %d\nX-RateLimit-Remaining: %d\nX-RateLimit-Reset: 2026-12-10T%s\n%s"
                .formatted(limit, remaining, reset, String.join("\n", more));
        return reply(status, "{}", headers.lines().toArray(String[]::new));
    }

    private long admitted(Call call, int offered, Guard.Send<Reply, RuntimeException> server) {
        return IntStream.range(0, offered)
                .filter(i -> guard.attempt(call, server).isRight())
                .count();
    }

    @ParameterizedTest
    @CsvSource({
        "POST /api/v1/media, POST /api/v2/media, 30",
        "DELETE /api/v1/statuses/1, POST /api/v1/statuses/2/unreblog, 30",
        "POST /api/v1/statuses/1/reblog, PUT /api/v1/statuses/2, 300",
        "GET /api/v1/bookmarks?max_id=1, GET /api/v1/favourites?since_id=1, 300",
        "POST /api/v1/accounts/1/follow, POST /api/v1/tags/java/follow, 400"
    })
    void routesShareALimit(String one, String other, int size) {
        mastodon.limit(1500, Duration.ofMinutes(5));

        assertThat(admitted(call(one), 20, () -> send(mastodon, call(one)))).isEqualTo(20);
        assertThat(admitted(call(other), size, () -> send(mastodon, call(other))))
                .isEqualTo(size - 20);
        assertThat(mastodon.refused()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"17:53:00, 17:55:00.7Z, mastodon.general", "17:58:00, 18:00:00.7Z, mastodon.posts"})
    void theResetTellsTheLimitsOf300ApartByTheServersClock(String serverTime, String reset, String rule) {
        Reply refusal = window(429, 300, 0, reset, "Date: Thu, 10 Dec 2026 " + serverTime + " GMT");

        assertThat(refuse(guard, POST, refusal).rule()).isEqualTo(rule);
    }

    @Test
    void aLimitThatNoReplyShowsIsCountedUntilItsWindowEndsOnTheClock() {
        Call upload = call("POST /api/v2/media");
        advance(20 * 60);

        assertThat(admitted(upload, 40, () -> reply(502, ""))).isEqualTo(30);
        assertThat(guard.check(upload).orElseThrow().until())
                .isBetween(START.plusSeconds(30 * 60), START.plusSeconds(30 * 60 + 1));
    }

    @Test
    void aServerWithHigherLimitsOrNoneIsNotHeldToThePublishedOnes() {
        assertThat(countAdmitted(guard, POST, 1000)).isEqualTo(1000);
        assertThat(admitted(POST, 1000, () -> window(200, 7500, 6000, "15:05:00Z")))
                .isEqualTo(1000);
    }

    @Test
    void cachedRepliesSpendNothing() {
        assertThat(admitted(READ, 1000, () -> window(200, 300, 1, "15:05:00Z", "Age: 12")))
                .isEqualTo(1000);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void overADayOfMixedCallsNoneIsRefusedAndNoneHeldForNothing(long seed) {
        Random random = new Random(seed);
        List<Call> calls = List.of(
                POST,
                READ,
                call("GET /api/v1/bookmarks?max_id=1"),
                call("POST /api/v2/media"),
                call("DELETE /api/v1/statuses/1"),
                call("POST /api/v1/accounts/1/follow"));
        int held = 0;
        for (int burst = 0; burst < 150; burst++) {
            // On the half minute, clear of the second by which a reset may be late.
            advance((burst == 0 ? 30 : 0) + 60L * random.nextInt(random.nextBoolean() ? 2 : 40));
            Call call = calls.get(random.nextInt(calls.size()));
            for (int i = random.nextInt(250); i > 0; i--) {
                if (guard.attempt(call, () -> send(mastodon, call)).isLeft()) {
                    held++;
                    assertThat(mastodon.refused())
                            .as("%s at %s", call, clock.instant())
                            .isZero();
                    assertThat(mastodon.wouldAccept(call.method(), call.uri(), "a"))
                            .as("%s at %s: %s", call, clock.instant(), guard.check(call))
                            .isFalse();
                    break;
                }
            }
        }
        assertThat(held).isGreaterThan(30);
    }
}
