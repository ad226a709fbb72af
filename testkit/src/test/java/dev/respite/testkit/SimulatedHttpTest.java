package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SimulatedHttpTest extends Scenario {
    private static final String CALL = "GET /items";

    private final SimulatedHttp api = new SimulatedHttp(clock).limit(10, Duration.ofSeconds(2));

    @Test
    void refusesWithRetryAfterRoundedUp() {
        assertThat(drain(api, "a", CALL)).isEqualTo(10);
        clock.advance(Duration.ofMillis(900));
        Response refusal = send(api, "a", "POST /other");
        assertThat(refusal.status()).isEqualTo(429);
        assertThat(headers(refusal, "", "Retry-After", "RateLimit", "Date"))
                .containsExactly("2", "absent", "Tue, 10 Mar 2026 15:00:01 GMT");
        assertThat(send(api, "b", CALL).header("Retry-After")).isEmpty();
        assertBlockedUntil(api, "a", CALL, START.plusSeconds(2));
    }

    @Test
    void sendsTheChosenSignals() {
        api.signals(
                SimulatedHttp.Signal.RETRY_AFTER_DATE,
                SimulatedHttp.Signal.RATE_LIMIT,
                SimulatedHttp.Signal.RATE_LIMIT_TRIO);
        assertThat(headers(send(api, "a", CALL), "RateLimit", "", "-Policy", "-Limit", "-Remaining", "-Reset"))
                .containsExactly("\"default\";r=9;t=2", "\"default\";q=10;w=2", "10", "9", "2");
        drain(api, "a", CALL);
        assertThat(headers(send(api, "a", CALL), "", "Retry-After", "RateLimit"))
                .containsExactly("Tue, 10 Mar 2026 15:00:03 GMT", "\"default\";r=0;t=2");
    }
}
