package dev.respite.platform;

import static dev.respite.platform.Kind.WAIT;

import dev.respite.http.Quota;
import dev.respite.http.Times;
import java.util.ArrayList;
import java.util.List;

/** Plain HTTP: {@code Retry-After} and the IETF RateLimit fields. Neither says who is counted, so it is the route. */
final class Http {
    static final Signal RETRY_AFTER = new Signal(x -> x.retryAfter() != Times.NONE);

    /** A server may enforce several policies at once. Those under a minute, an hour and a day are counted apart. */
    private static final int SLOTS = 4;

    static final Platform PLATFORM = Platform.builder("http")
            .perHost()
            .routes("/api/webhooks/{id}/:token/**", "/api/*/webhooks/{id}/:token/**")
            .window(
                    WAIT,
                    Budget.reported(
                            "ratelimit",
                            SLOTS,
                            List.of("ratelimit", "ratelimit-remaining"),
                            List.of("ratelimit-reset"),
                            Http::read))
            .rules(Rule.of("http.retry-after", WAIT).status(429).when(RETRY_AFTER))
            .build();

    private Http() {}

    /** The last rows of every platform's table. */
    static List<Rule> commonRules(String platform) {
        return List.of(
                // A 503 does not prove that a write failed.
                Rule.of("http.unavailable", WAIT)
                        .status(503)
                        .when(RETRY_AFTER)
                        .refusedIf(new Signal(x -> x.call.isRead())),
                // RFC 9110, 15.5.14: with a time, "too large" is temporary.
                Rule.of("http.too-large-for-now", WAIT).status(413).when(RETRY_AFTER),
                unexplained(platform));
    }

    static Rule unexplained(String platform) {
        return Rule.of(platform + ".unexplained-429", WAIT).status(429);
    }

    private static List<Reading> read(Exchange x) {
        List<Quota> quotas = Quota.ietf(x.reply.headers());
        List<Reading> readings = new ArrayList<>();
        for (int i = 0; i < quotas.size(); i++) {
            Quota quota = quotas.get(i);
            long delta = Times.after(quota.reset() * 1000, x.now);
            long resetAt = delta != Times.NONE ? delta : x.at(quota.reset() * 1000);
            int slot = Double.isNaN(quota.window()) ? Math.min(i, SLOTS - 1) : slot(quota.window());
            readings.addAll(Budget.reading(
                    x, slot, quota.limit(), quota.remaining(), resetAt, delta != Times.NONE, quota.window()));
        }
        return readings;
    }

    private static int slot(double seconds) {
        return seconds < 60 ? 0 : seconds < 3600 ? 1 : seconds < 86_400 ? 2 : 3;
    }
}
