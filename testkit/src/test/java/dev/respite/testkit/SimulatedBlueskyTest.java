package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulatedBlueskyTest extends Scenario {
    private static final String CREATE = "POST /xrpc/com.atproto.repo.createRecord";
    private static final String READ = "GET /xrpc/app.bsky.actor.getProfile";

    private final SimulatedBluesky bluesky = new SimulatedBluesky(clock);

    @Test
    void theIpLimitIsSharedAndItsResetRoundedDown() {
        assertThat(drain(bluesky, "a", READ)).isEqualTo(3000);
        Response refusal = send(bluesky, "b", CREATE);
        assertThat(refusal.status()).isEqualTo(429);
        assertThat(refusal.body()).contains("\"error\":\"RateLimitExceeded\"");
        assertThat(headers(refusal, "RateLimit-", "Limit", "Remaining", "Reset", "Policy"))
                .containsExactly("3000", "0", "" + (START_SECOND + 300), "3000;w=300");
        assertThat(refusal.header("Retry-After")).isEmpty();
        assertBlockedUntil(bluesky, "b", READ, START.plusSeconds(300));
    }

    @ParameterizedTest
    @CsvSource({
        "repo.createRecord, 1666",
        "repo.putRecord, 2500",
        "repo.deleteRecord, 5000",
        "server.createSession, 30",
        "repo.uploadBlob, 1000",
        "sync.getRepo, 6000"
    })
    void eachMethodHasItsCost(String method, int calls) {
        bluesky.ipLimit(5500, Duration.ofMinutes(5));
        assertThat(drain(bluesky, "a", "POST /xrpc/com.atproto." + method)).isEqualTo(calls);
    }

    @Test
    void aSuccessShowsTheBucketWithFewestPointsLeft() {
        bluesky.writeLimit(3003, Duration.ofHours(1));
        assertThat(send(bluesky, "a", CREATE).header("ratelimit-policy")).hasValue("3000;w=300");
        Response batch = bluesky.send("POST", URI.create("/xrpc/com.atproto.repo.applyWrites"), "a", """
                {"writes":[{"$type":"com.atproto.repo.applyWrites#create"},
                           {"$type": "com.atproto.repo.applyWrites#update"}]}""");
        assertThat(headers(batch, "ratelimit-", "policy", "remaining")).containsExactly("3003;w=3600", "2995");
    }

    @Test
    void retriesInTheHourlyBlockSpendTheDayBehindIt() {
        bluesky.writeLimit(3, Duration.ofHours(1)).dailyWriteLimit(9).sendRetryAfter();
        assertThat(drain(bluesky, "a", CREATE)).isOne();
        clock.advance(Duration.ofMillis(500));
        send(bluesky, "a", CREATE);
        assertThat(send(bluesky, "a", CREATE).header("Retry-After")).hasValue("3600");
        clock.advance(Duration.ofHours(1));
        assertThat(send(bluesky, "a", CREATE).header("ratelimit-policy")).hasValue("9;w=86400");
        assertBlockedUntil(bluesky, "a", CREATE, START.plus(Duration.ofDays(1)));
    }

    @Test
    void loginsAreCountedByTheirIdentifierAsItIsSpelled() {
        String login = "POST /xrpc/com.atproto.server.createSession {\"identifier\":\"%s\"}";
        assertThat(drain(bluesky, "", login.formatted("alice.test"))).isEqualTo(30);
        assertThat(drain(bluesky, "", login.formatted("Alice.test"))).isEqualTo(30);
    }

    @ParameterizedTest
    @CsvSource({"/xrpc/_health", "/.well-known/atproto-did"})
    void whatIsNoMethodIsFree(String path) {
        drain(bluesky, "a", READ);
        Response reply = send(bluesky, "a", "GET " + path);
        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.header("ratelimit-remaining")).isEmpty();
    }
}
