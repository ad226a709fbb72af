package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulatedYouTubeTest extends Scenario {
    private static final String LIST = "GET /youtube/v3/videos";
    private static final String UPLOAD = "POST /upload/youtube/v3/videos";

    private final SimulatedYouTube youTube = new SimulatedYouTube(clock);

    @ParameterizedTest
    @CsvSource({
        "GET /youtube/v3/videos, 1",
        "PUT /youtube/v3/videos, 50",
        "GET /youtube/v3/captions, 50",
        "GET /youtube/v3/captions/abc, 200",
        "POST /upload/youtube/v3/captions, 400",
        "PUT /youtube/v3/captions, 450",
        "GET /youtube/v3/search, 0",
        "GET /youtube/v3/videos:batchGetStats, 0",
        "PUT /upload/youtube/v3/videos, 0"
    })
    void chargesEachMethodsUnits(String call, int units) {
        send(youTube, "a", call);
        assertThat(youTube.unitsUsed()).isEqualTo(units);
    }

    @ParameterizedTest
    @CsvSource({
        "2026-12-10T15:00:00Z, 2026-12-11T08:00:00Z",
        "2026-03-08T08:00:00Z, 2026-03-09T07:00:00Z",
        "2026-11-01T07:00:00Z, 2026-11-02T08:00:00Z"
    })
    void unitsReturnAtMidnightPacific(Instant now, Instant midnight) {
        clock.set(now);
        assertThat(drain(youTube, "a", "POST /youtube/v3/comments")).isEqualTo(200);
        Response refusal = send(youTube, "b", LIST);
        assertThat(refusal.status()).isEqualTo(403);
        assertThat(refusal.body()).contains("\"domain\":\"youtube.quota\",\"reason\":\"quotaExceeded\"");
        assertBlockedUntil(youTube, "b", LIST, midnight);
    }

    @ParameterizedTest
    @CsvSource({
        "GET /youtube/v3/search, Search Queries per day",
        "POST /upload/youtube/v3/videos, Video Uploads per day"
    })
    void dailyBucketsArriveAs429(String call, String limitName) {
        assertThat(drain(youTube, "a", call)).isEqualTo(100);
        Response refusal = send(youTube, "b", call);
        assertThat(refusal.status()).isEqualTo(429);
        long midnight = Instant.parse("2026-03-10T07:00:00Z").getEpochSecond();
        assertThat(refusal.body())
                .contains(limitName, "1/d/{project}")
                .endsWith("\"window_start_time\":\"" + midnight + "\"}}]}}");
        assertThat(send(youTube, "a", LIST).status()).isEqualTo(200);
    }

    @Test
    void failedCallsAreCharged() {
        youTube.dailyUnits(60).dailyUploads(5).channelUploadLimit(2, Duration.ofHours(24));
        assertThat(drain(youTube, "a", "PUT /youtube/v3/videos")).isOne();
        assertThat(drain(youTube, "a", LIST)).isZero();
        assertThat(drain(youTube, "a", UPLOAD)).isEqualTo(2);
        Response refusal = send(youTube, "a", UPLOAD);
        assertThat(refusal.status()).isEqualTo(400);
        assertThat(refusal.body()).contains("\"reason\":\"uploadLimitExceeded\"");
        assertThat(drain(youTube, "b", UPLOAD)).isOne();
        assertBlockedUntil(youTube, "a", UPLOAD, START.plus(Duration.ofHours(24)));
    }
}
