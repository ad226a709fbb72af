package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulatedTikTokTest extends Scenario {
    private static final String INIT = "POST /v2/post/publish/video/init/";

    private final SimulatedTikTok tikTok = new SimulatedTikTok(clock);

    @ParameterizedTest
    @CsvSource({
        "post/publish/video/init/, 6",
        "post/publish/inbox/video/init, 6",
        "post/publish/creator_info/query/, 20",
        "post/publish/status/fetch/, 30",
        "video/list/, 600"
    })
    void theMinuteSlidesForEachTokenAndEndpoint(String endpoint, int limit) {
        String call = "POST /v2/" + endpoint;
        assertThat(send(tikTok, "a", call).body()).contains("\"code\":\"ok\"");
        clock.advance(Duration.ofSeconds(40));
        assertThat(drain(tikTok, "a", call)).isEqualTo(limit - 1);
        assertThat(drain(tikTok, "b", call)).isEqualTo(limit);
        assertBlockedUntil(tikTok, "a", call, START.plusSeconds(60));
        Response refusal = send(tikTok, "a", call);
        assertThat(refusal.status()).isEqualTo(429);
        assertThat(refusal.body()).contains("\"code\":\"rate_limit_exceeded\"");
    }

    @Test
    void thePostCapAlsoShowsInsideA200() {
        tikTok.limit(100, Duration.ofMinutes(1));
        assertThat(drain(tikTok, "a", INIT)).isEqualTo(15);
        List<Response> replies =
                List.of(send(tikTok, "a", INIT), send(tikTok, "a", "POST /v2/post/publish/creator_info/query/"));
        assertThat(replies).extracting(Response::status).containsExactly(403, 200);
        assertThat(replies).allMatch(reply -> reply.body().contains("\"code\":\"spam_risk_too_many_posts\""));
        assertThat(tikTok.refused()).isEqualTo(2);
        assertBlockedUntil(tikTok, "a", INIT, START.plus(Duration.ofHours(24)));
    }
}
