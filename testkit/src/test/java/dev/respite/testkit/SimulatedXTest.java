package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulatedXTest extends Scenario {
    private static final String POST = "POST /2/tweets";

    private final SimulatedX x = new SimulatedX(clock);

    @ParameterizedTest
    @CsvSource({
        "POST /2/tweets, 100, about:blank",
        "GET /2/users/me, 75, about:blank",
        "DELETE /2/tweets/7, 50, about:blank",
        "GET /1.1/lists/list.json, 15, \"code\":88"
    })
    void enforcesEachRouteUntilTheStatedSecond(String call, int limit, String inBody) {
        assertThat(drain(x, "a", call)).isEqualTo(limit);
        Response refusal = send(x, "a", call);
        assertThat(refusal.status()).isEqualTo(429);
        assertThat(refusal.body()).contains(inBody);
        assertThat(headers(refusal, "x-rate-limit-", "limit", "remaining", "reset"))
                .containsExactly("" + limit, "0", "" + (START_SECOND + 900));
        assertBlockedUntil(x, "a", call, Instant.ofEpochSecond(START_SECOND + 900));
    }

    @Test
    void idsShareAWindowButAccountsAndMethodsDoNot() {
        x.limit(1, Duration.ofSeconds(2));
        assertThat(send(x, "a", "GET /2/tweets/1").header("x-rate-limit-remaining"))
                .hasValue("0");
        assertThat(drain(x, "a", "GET /2/tweets/2")).isZero();
        assertThat(drain(x, "a", "DELETE /2/tweets/2")).isOne();
        assertThat(drain(x, "b", "GET /2/tweets/2")).isOne();
    }

    @Test
    void dailyLimitsRefuseWhileTheWindowLooksHealthy() {
        x.userDailyLimit(3).appDailyLimit(5);
        assertThat(drain(x, "a", POST)).isEqualTo(3);
        assertThat(drain(x, "b", POST)).isEqualTo(2);
        assertThat(headers(
                        send(x, "c", POST),
                        "x-",
                        "rate-limit-remaining",
                        "user-limit-24hour-remaining",
                        "app-limit-24hour-remaining",
                        "app-limit-24hour-reset"))
                .containsExactly("99", "3", "0", "" + (START_SECOND + 86_400));
        assertBlockedUntil(x, "a", POST, Instant.ofEpochSecond(START_SECOND + 86_400));
    }

    @Test
    void theUsageCapStopsOnlyReadsOfPosts() {
        x.usageCap(2);
        assertThat(drain(x, "a", "GET /2/tweets/1")).isEqualTo(2);
        assertThat(send(x, "b", "GET /2/users/1/liked_tweets").body()).contains("problems/usage-capped");
        assertThat(send(x, "a", "GET /2/users/me").status()).isEqualTo(200);
        assertThat(send(x, "a", POST).status()).isEqualTo(201);
    }
}
