package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SimulatedPinterestTest extends Scenario {
    private final SimulatedPinterest pinterest = new SimulatedPinterest(clock);

    @Test
    void aCategoryHasItsOwnMinute() {
        String call = "GET /v5/pins/1/analytics";
        assertThat(drain(pinterest, "a", call)).isEqualTo(60);
        clock.advance(Duration.ofMillis(23_500));
        Response refusal = send(pinterest, "a", call);
        assertThat(refusal.status()).isEqualTo(429);
        assertThat(refusal.body()).startsWith("{\"code\":8,");
        assertThat(headers(refusal, "x-ratelimit-", "limit", "remaining", "reset"))
                .containsExactly(
                        "60, 100;w=1;name=\"safety_net_app_id_user_id\", 60;w=60;name=\"org_analytics_app_id_user_id\"",
                        "0",
                        "37");
        assertThat(send(pinterest, "a", "POST /v5/pins").status()).isEqualTo(201);
        assertBlockedUntil(pinterest, "a", call, START.plusSeconds(60));
    }

    @Test
    void theSecondCoversAllCategoriesOfOneAccount() {
        assertThat(drain(pinterest, "a", "GET /v5/boards")).isEqualTo(100);
        assertThat(headers(send(pinterest, "a", "POST /v5/pins"), "x-ratelimit-", "remaining", "reset"))
                .containsExactly("0", "1");
        assertThat(send(pinterest, "b", "GET /v5/boards").status()).isEqualTo(200);
        assertBlockedUntil(pinterest, "a", "GET /v5/boards", START.plusSeconds(1));
    }
}
