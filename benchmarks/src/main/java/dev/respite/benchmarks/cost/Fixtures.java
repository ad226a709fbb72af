package dev.respite.benchmarks.cost;

import dev.respite.http.Reply;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.retry.Retry;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** The replies and the stock Resilience4j objects that the benchmarks share. */
final class Fixtures {
    static final URI TWEETS = URI.create("https://api.x.com/2/tweets");

    /** Never in the way, so that the peer's time is its overhead alone. */
    static final RateLimiterConfig AMPLE = RateLimiterConfig.custom()
            .limitForPeriod(Integer.MAX_VALUE)
            .limitRefreshPeriod(Duration.ofSeconds(1))
            .timeoutDuration(Duration.ZERO)
            .build();

    /** The smallest breaker there is. */
    static final CircuitBreakerConfig LEAN = CircuitBreakerConfig.custom()
            .slidingWindowSize(1)
            .minimumNumberOfCalls(1)
            .writableStackTraceEnabled(false)
            .waitDurationInOpenState(Duration.ofDays(1))
            .build();

    /** As servers write it. The JDK's RFC 1123 formatter drops the leading zero of the day. */
    private static final DateTimeFormatter HTTP_DATE =
            DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US);

    private Fixtures() {}

    /** A reply with the usual headers of an API, and these others as pairs of name and value. */
    static Reply reply(int status, String body, String... pairs) {
        Map<String, List<String>> headers = new HashMap<>();
        headers.put("content-type", List.of("application/json; charset=utf-8"));
        headers.put("content-length", List.of(Integer.toString(body.length())));
        headers.put("cache-control", List.of("no-cache, no-store, max-age=0"));
        headers.put("strict-transport-security", List.of("max-age=631138519"));
        headers.put("date", List.of(HTTP_DATE.format(Instant.now().atOffset(ZoneOffset.UTC))));
        for (int i = 0; i < pairs.length; i += 2) {
            headers.put(pairs[i], List.of(pairs[i + 1]));
        }
        return Reply.of(status, headers, body);
    }

    static Reply xWindow(int status, String body, int remaining) {
        String reset = Long.toString(Instant.now().getEpochSecond() + 900);
        return reply(
                status,
                body,
                "x-rate-limit-limit",
                "900",
                "x-rate-limit-remaining",
                Integer.toString(remaining),
                "x-rate-limit-reset",
                reset);
    }

    /** As long as X's ids. */
    static String account(int number) {
        return Long.toString(1_700_000_000_000_000_000L + number * 7_919L);
    }

    static <T> Supplier<T> decorate(Retry retry, CircuitBreaker breaker, RateLimiter limiter, Supplier<T> send) {
        return Retry.decorateSupplier(retry, breaker.decorateSupplier(RateLimiter.decorateSupplier(limiter, send)));
    }
}
