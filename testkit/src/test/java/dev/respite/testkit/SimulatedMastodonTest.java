package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulatedMastodonTest extends Scenario {
    private static final String POST = "POST /api/v1/statuses";
    private static final String READ = "GET /api/v1/timelines/home";

    private final SimulatedMastodon mastodon = new SimulatedMastodon(clock);

    private List<String> limit(String call) {
        return headers(send(mastodon, "a", call), "X-RateLimit-", "Limit", "Remaining", "Reset");
    }

    @Test
    void aWindowEndsOnTheClockHoweverLateItsFirstCallCame() {
        clock.advance(Duration.ofMinutes(4));
        assertThat(drain(mastodon, "a", READ)).isEqualTo(300);
        assertThat(limit(POST)).containsExactly("300", "0", "2026-03-10T15:05:00.400000Z");
        assertThat(send(mastodon, "a", READ).header("Retry-After")).isEmpty();
        assertThat(drain(mastodon, "b", READ)).isEqualTo(300);
        assertBlockedUntil(mastodon, "a", READ, Instant.parse("2026-03-10T15:05:00Z"));
    }

    @ParameterizedTest
    @CsvSource({
        "POST /api/v1/statuses, 300, a, POST /api/v1/statuses/1/reblog, 2026-03-10T18:00:00Z",
        "POST /api/v1/statuses, 300, a, PUT /api/v1/statuses/1, 2026-03-10T18:00:00Z",
        "POST /api/v1/media, 30, a, POST /api/v2/media, 2026-03-10T15:30:00Z",
        "DELETE /api/v1/statuses/1, 30, a, POST /api/v1/statuses/2/unreblog, 2026-03-10T15:30:00Z",
        "GET /api/v1/bookmarks?max_id=1, 300, a, GET /api/v1/favourites?since_id=1, 2026-03-10T15:15:00Z",
        "POST /api/v1/accounts/1/follow, 400, a, POST /api/v1/tags/java/follow, 2026-03-11T00:00:00Z",
        "POST /api/v1/reports, 400, a, POST /api/v1/reports, 2026-03-11T00:00:00Z",
        "POST /api/v1/apps, 5, b, POST /api/v1/apps, 2026-03-10T15:10:00Z",
        "POST /api/v1/accounts, 5, b, POST /api/v1/accounts, 2026-03-10T15:30:00Z"
    })
    void callsShareTheirLimit(String call, int calls, String otherAccount, String otherCall, Instant end) {
        mastodon.limit(1000, Duration.ofMinutes(5));
        assertThat(drain(mastodon, "a", call)).isEqualTo(calls);
        assertThat(send(mastodon, "a", READ).status()).isEqualTo(200);
        assertBlockedUntil(mastodon, otherAccount, otherCall, end);
    }

    @Test
    void aSuccessShowsTheLimitWithFewestCallsLeft() {
        assertThat(limit(POST)).containsExactly("300", "299", "2026-03-10T18:00:00.400000Z");
        send(mastodon, "a", READ);
        assertThat(limit(POST)).containsExactly("300", "297", "2026-03-10T15:05:00.400000Z");
    }

    @Test
    void aRefusedCallIsChargedOnlyToTheLimitsBeforeTheOneThatRefusedIt() {
        mastodon.limit(3, Duration.ofMinutes(5)).postLimit(1, Duration.ofHours(3));
        assertThat(drain(mastodon, "a", POST)).isOne();
        assertThat(drain(mastodon, "a", READ)).isOne();
        assertThat(drain(mastodon, "b", READ)).isEqualTo(3);
        assertThat(drain(mastodon, "b", POST)).isZero();
        assertBlockedUntil(mastodon, "b", POST, Instant.parse("2026-03-10T15:05:00Z"));
    }
}
