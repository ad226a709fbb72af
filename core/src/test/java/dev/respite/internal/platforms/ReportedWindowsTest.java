package dev.respite.internal.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Case;
import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.rules.Verdict;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which count a healthy reply's headers go to. Headers are separated by {@code &&}. */
class ReportedWindowsTest extends Scenario {
    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GET a.example/i | RateLimit: 'p';r=5;t=9 && RateLimit-Policy: 'p';q=8;w=59 | ratelimit a.example GET /i: 5 of 8 in 59 s, 9 s from the reply
            GET a.example/i | RateLimit: 'p';r=5;t=9 && RateLimit-Policy: 'p';q=8;w=60 | ratelimit#1 a.example GET /i: 5 of 8 in 60 s, 9 s from the reply
            GET a.example/i | RateLimit: 'p';r=5;t=9 && RateLimit-Policy: 'p';q=8;w=3600 | ratelimit#2 a.example GET /i: 5 of 8 in 3600 s, 9 s from the reply
            GET a.example/i | RateLimit: 'p';r=5;t=9 && RateLimit-Policy: 'p';q=8;w=86400 | ratelimit#3 a.example GET /i: 5 of 8 in 86400 s, 9 s from the reply
            GET a.example/i | RateLimit: 'p';r=5;t=9 && RateLimit-Policy: 'p';q=8;w=3024000 | ratelimit#3 a.example GET /i: 5 of 8 in 3024000 s, 9 s from the reply
            GET a.example/i | RateLimit-Remaining: 5 && RateLimit-Reset: 1796914809 | ratelimit a.example GET /i: 5 of 0 in 0 s, 9 s by the clock
            GET a.example/i | RateLimit-Limit: 8, 8;w=0 && RateLimit-Remaining: 5 && RateLimit-Reset: 9 | ratelimit a.example GET /i: 5 of 8 in 0 s, 9 s from the reply
            GET api.pinterest.com/v5/pins | x-ratelimit-limit: 8, 8;w=1 && x-ratelimit-remaining: 5 && x-ratelimit-reset: 1 | second *: 5 of 8 in 1 s, 1 s from the reply
            GET api.pinterest.com/v5/pins | x-ratelimit-limit: 8, 8;w=1, 8;w=60 && x-ratelimit-remaining: 5 && x-ratelimit-reset: 1 | minute org_read: 5 of 8 in 60 s, 1 s from the reply
            GET api.pinterest.com/v5/pins | x-ratelimit-limit: 8, 8;w=3600 && x-ratelimit-remaining: 5 && x-ratelimit-reset: 90 | minute org_read: 5 of 8 in 3600 s, 90 s from the reply
            GET api.pinterest.com/v5/pins/1/analytics | x-ratelimit-remaining: 5 && x-ratelimit-reset: 61 | minute org_analytics: 5 of 0 in 0 s, 61 s from the reply
            POST api.pinterest.com/v5/ad_accounts/0/events | x-ratelimit-remaining: 5 && x-ratelimit-reset: 62 | day ads_write: 5 of 0 in 0 s, 62 s from the reply
            GET p.example/xrpc/a.b | RateLimit-Limit: 3000 && RateLimit-Policy: 3000;w=300 && RateLimit-Remaining: 5 && RateLimit-Reset: 1796914808 | ip p.example ip: 5 of 3000 in 300 s, 9 s by the clock
            GET p.example/xrpc/a.b | RateLimit-Limit: 3000 && RateLimit-Policy: 3000;w=86400 && RateLimit-Remaining: 5 && RateLimit-Reset: 1796914808 | method#2 p.example GET /xrpc/a.b: 5 of 3000 in 86400 s, 9 s by the clock
            GET mastodon.social/api/v1/lists | X-RateLimit-Limit: 300 && X-RateLimit-Remaining: 5 && X-RateLimit-Reset: 2026-12-10T15:05:02Z | general mastodon.social: 5 of 300 in 0 s, 302 s by the clock
            GET mastodon.social/api/v1/lists | X-RateLimit-Limit: 300 && X-RateLimit-Remaining: 5 && X-RateLimit-Reset: 2026-12-10T15:05:03Z | endpoint mastodon.social GET /api/v1/lists: 5 of 300 in 0 s, 303 s by the clock
            """)
    void eachReplyFeedsOneCount(String request, String headers, String expected) {
        Call call = Case.call("a", request.replace(" ", " https://"));
        Platform platform = Platforms.of(call.uri());
        Verdict verdict = Rulebook.stateless(platform)
                .read(call, reply(200, "", headers.replace('\'', '"').split(" && ", -1)), START.toEpochMilli());

        assertThat(Rulebook.stateless(platform).route(call).claims())
                .filteredOn(claim -> verdict.reading(claim) != null)
                .extracting(claim -> claim.count() + " " + claim.bucket() + ": " + describe(verdict.reading(claim)))
                .containsExactly(expected);
    }

    private static String describe(Reading reading) {
        return "%d of %d in %d s, %d s %s"
                .formatted(
                        reading.remaining(),
                        reading.limit(),
                        reading.period() / 1000,
                        reading.resetAt() / 1000 - START.getEpochSecond(),
                        reading.relative() ? "from the reply" : "by the clock");
    }
}
