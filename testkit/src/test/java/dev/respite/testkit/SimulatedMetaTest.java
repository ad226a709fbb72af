package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulatedMetaTest extends Scenario {
    private static final String ME = "GET /v21.0/me";

    private final SimulatedMeta meta = new SimulatedMeta(clock);

    @Test
    void theAppLimitStopsEveryAccountButNotAds() {
        assertThat(drain(meta, "a", ME)).isEqualTo(200);
        Response refusal = send(meta, "b", "POST /v21.0/17/feed");
        assertThat(refusal.status()).isEqualTo(403);
        assertThat(refusal.body()).contains("\"code\":4,", "OAuthException");
        assertThat(refusal.header("X-App-Usage"))
                .hasValue("{\"call_count\":101,\"total_cputime\":10,\"total_time\":10}");
        assertThat(send(meta, "a", "GET /v21.0/act_5/ads").status()).isEqualTo(200);
        assertBlockedUntil(meta, "a", ME, START.plusSeconds(3600));
    }

    @Test
    void refusedCallsProlongTheBlock() {
        meta.appLimit(2, Duration.ofHours(1));
        drain(meta, "a", ME);
        clock.advance(Duration.ofMinutes(30));
        send(meta, "a", ME);
        send(meta, "a", ME);
        assertBlockedUntil(meta, "a", ME, START.plus(Duration.ofMinutes(90)));
    }

    @Test
    void aPageIsLimitedForAllTokensWithAnEstimateInMinutes() {
        meta.pageLimit(2, Duration.ofHours(24));
        assertThat(drain(meta, "a", "POST /v21.0/17/feed")).isEqualTo(2);
        clock.advance(Duration.ofSeconds(90));
        Response refusal = send(meta, "b", "GET /17_99");
        assertThat(refusal.status()).isEqualTo(400);
        assertThat(refusal.body()).contains("\"code\":80001,");
        assertThat(refusal.header("X-Business-Use-Case-Usage")).hasValue("""
                {"17":[{"type":"pages","call_count":200,"total_cputime":20,"total_time":20,\
                "estimated_time_to_regain_access":1439}]}""");
        assertThat(drain(meta, "a", "POST /v21.0/18/feed")).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "ads, 300, 80004, ads_management",
        "insights, 600, 80000, ads_insights",
        "customaudiences, 5000, 80003, custom_audience"
    })
    void eachUseCaseOfAnAdAccountHasItsOwnLimit(String edge, int limit, int code, String type) {
        assertThat(drain(meta, "a", "GET /v21.0/act_5/" + edge)).isEqualTo(limit);
        Response refusal = send(meta, "a", "GET /v21.0/act_5/" + edge);
        assertThat(refusal.body()).contains("\"code\":" + code + ",\"error_subcode\":2446079");
        assertThat(refusal.header("x-business-use-case-usage").orElseThrow())
                .startsWith("{\"5\":")
                .contains(type, "access\":60");
    }
}
