package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulatedLinkedInTest extends Scenario {
    private static final String POST = "POST /rest/posts";

    private final SimulatedLinkedIn linkedIn = new SimulatedLinkedIn(clock);

    @Test
    void aMemberWaitsForMidnightUtcOnOneResource() {
        assertThat(drain(linkedIn, "a", POST)).isEqualTo(150);
        Response refusal = send(linkedIn, "a", "GET /rest/posts/urn%3Ali%3Ashare%3A1");
        assertThat(refusal.status()).isEqualTo(429);
        assertThat(refusal.body()).contains("throttle APPLICATION_AND_MEMBER DAY limit");
        assertThat(send(linkedIn, "a", "GET /rest/adAccounts").status()).isEqualTo(200);
        assertThat(send(linkedIn, "b", POST).status()).isEqualTo(201);
        assertBlockedUntil(linkedIn, "a", POST, Instant.parse("2026-03-11T00:00:00Z"));
    }

    @Test
    void theAppLimitStopsEveryMember() {
        linkedIn.appDailyLimit(5).memberDailyLimit(3);
        assertThat(Stream.of("a", "b", "c").map(member -> drain(linkedIn, member, POST)))
                .containsExactly(3, 2, 0);
        assertThat(send(linkedIn, "c", POST).body()).contains("throttle APPLICATION DAY limit");
    }
}
