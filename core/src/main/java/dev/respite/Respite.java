package dev.respite;

import static java.util.Objects.requireNonNull;

import dev.respite.http.ReplyReader;
import dev.respite.internal.parse.Times;
import dev.respite.internal.replies.Replies;
import dev.respite.internal.resilience4j.ConfigOverlay;
import dev.respite.internal.resilience4j.FoundLimit;
import dev.respite.internal.resilience4j.Intervals;
import dev.respite.internal.resilience4j.LimitFinder;
import dev.respite.internal.resilience4j.Resilience4jVersion;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalBiFunction;
import io.github.resilience4j.retry.RetryConfig;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Stateless parts that make stock Resilience4j obey one platform's limit signals. They suit one account; for many, see
 * {@link Guard}. What you decorate must send <b>one request</b>, since a refusal repeats all of it.
 *
 * <pre>{@code
 * Respite x = Respite.of(Platforms.X);
 * Retry retry = Retry.of("x", x.retryConfig());
 * CircuitBreaker breaker = CircuitBreaker.of("x", x.circuitBreakerConfig());
 * Supplier<HttpResponse<String>> post = Retry.decorateSupplier(retry, breaker.decorateSupplier(send));
 * }</pre>
 */
public final class Respite {
    /** X's window, with a margin. */
    private static final Duration DEFAULT_MAX_WAIT = Duration.ofMinutes(16);

    private final Function<URI, Platform> platformOf;
    private final long maxWait;
    private final @Nullable Clock clock;
    private final Replies replies;
    private final LimitFinder finder;

    private Respite(Function<URI, Platform> platformOf, long maxWait, @Nullable Clock clock, Replies replies) {
        Resilience4jVersion.requireSupported();
        this.platformOf = platformOf;
        this.maxWait = maxWait;
        this.clock = clock;
        this.replies = replies;
        this.finder =
                new LimitFinder(replies::findOrWarn, platformOf, clock == null ? Clock.systemUTC() : clock, maxWait);
    }

    public static Respite of(Platform platform) {
        requireNonNull(platform, "platform");
        return new Respite(uri -> platform, DEFAULT_MAX_WAIT.toMillis(), null, Replies.INSTALLED);
    }

    /** Parts that tell the platform by the URL of each response's request. */
    public static Respite byUrl() {
        return new Respite(Platforms::of, DEFAULT_MAX_WAIT.toMillis(), null, Replies.INSTALLED);
    }

    /** The longest wait that a retry sleeps through; 16 minutes by default. A longer one opens the breaker instead. */
    public Respite withMaxWait(Duration maxWait) {
        return new Respite(platformOf, waitMillis(maxWait), clock, replies);
    }

    public Respite withClock(Clock clock) {
        return new Respite(platformOf, maxWait, requireNonNull(clock, "clock"), replies);
    }

    /** These parts, able to read one more client's responses or exceptions. */
    public Respite withReader(ReplyReader reader) {
        return new Respite(platformOf, maxWait, clock, replies.with(reader));
    }

    /** True for a result or an exception that the platform refused with a wait no longer than the maximum. */
    public <T> Predicate<T> retryPredicate() {
        return outcome -> {
            FoundLimit found = finder.find(outcome);
            return found != null && found.retries();
        };
    }

    /**
     * True for a result or an exception that should open the breaker: a stop, or a wait beyond the maximum. Given to
     * {@code recordResult} it would only count one failure, so use {@link #circuitBreakerConfig()} for that.
     */
    public <T> Predicate<T> stopPredicate() {
        return outcome -> {
            FoundLimit found = finder.find(outcome);
            return found != null && found.stops();
        };
    }

    /** The whole wait that the reply asks for, however long; or 1 s, doubling, where nothing says. */
    public <T> IntervalBiFunction<T> intervalBiFunction() {
        return finder.interval(Intervals.DEFAULT_RETRY.getIntervalBiFunction());
    }

    /** Three attempts, for refusals only. */
    public RetryConfig retryConfig() {
        return retryConfig(Intervals.DEFAULT_RETRY);
    }

    /**
     * Your configuration with the platform's signals on top. Your attempts count, and your interval is the fallback.
     * The results and exceptions that you named are still retried unless they are limits, but Resilience4j's default of
     * retrying every exception is dropped: a timed-out post may have been published.
     */
    public RetryConfig retryConfig(RetryConfig base) {
        return ConfigOverlay.retry(finder, base);
    }

    /** A breaker that one stop opens until the block ends, and that nothing else opens. */
    public CircuitBreakerConfig circuitBreakerConfig() {
        return circuitBreakerConfig(CircuitBreakerConfig.ofDefaults());
    }

    /** Your configuration with the platform's stops on top. Only the failures that you named still count. */
    public CircuitBreakerConfig circuitBreakerConfig(CircuitBreakerConfig base) {
        Clock shared = clock == null ? base.getClock() : clock;
        return ConfigOverlay.breaker(withClock(shared).finder, base);
    }

    /** Closes the reply of a result that holds a limit. */
    void discard(Object result) {
        finder.discard(result);
    }

    static long waitMillis(Duration maxWait) {
        if (maxWait.isNegative()) {
            throw new IllegalArgumentException("maxWait must not be negative: " + maxWait);
        }
        return maxWait.compareTo(Duration.ofMillis(Times.HORIZON)) > 0 ? Times.HORIZON : maxWait.toMillis();
    }
}
