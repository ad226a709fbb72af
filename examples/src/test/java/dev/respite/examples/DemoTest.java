package dev.respite.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemoTest {
    private static final Run DEMO = Run.of("demo");

    @Test
    void itSucceedsQuietlyWithin120Columns() {
        assertThat(DEMO.exitCode()).isZero();
        assertThat(DEMO.err()).isEmpty();
        assertThat(DEMO.out().lines()).allMatch(line -> line.length() <= 120);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HTTP      | 429 retry-after: 3           | http.retry-after    | wait 3 s, retry        | 7 | 6 | 12 | 4
            X         | 429 x-rate-limit-reset       | x.window            | wait 3 s, retry        | 7 | 6 | 12 | 4
            Meta      | 403 "code":4                 | meta.app-limit      | open breaker for 5 min | 4 | 3 | 12 | 3
            LinkedIn  | 429 APPLICATION_AND_MEMBER   | linkedin.member-day | open breaker for 9 h   | 4 | 3 | 12 | 3
            TikTok    | 403 spam_risk_too_many_posts | tiktok.post-cap     | open breaker for 4 h   | 4 | 3 | 12 | 3
            YouTube   | 403 quotaExceeded            | youtube.quota       | open breaker for 16 h  | 4 | 3 | 12 | 3
            Bluesky   | 429 ratelimit-reset          | bluesky.writes      | wait 4 s, retry        | 7 | 6 | 12 | 4
            Pinterest | 429 x-ratelimit-reset: 3     | pinterest.minute    | wait 3 s, retry        | 7 | 6 | 12 | 4
            """)
    void eachPlatformRefusesOnlyOnceWithRespite(
            String platform,
            String signal,
            String rule,
            String decision,
            String calls,
            String posted,
            String callsWithout,
            String postedWithout) {
        assertThat(DEMO.row(platform).get(0)).startsWith(signal);
        assertThat(DEMO.row(platform)).endsWith(rule, decision, calls, posted, callsWithout, postedWithout);
    }
}
