package dev.respite;

import static java.util.Objects.requireNonNull;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import dev.respite.http.Times;
import dev.respite.internal.Faults;
import dev.respite.internal.replies.Replies;
import dev.respite.platform.Kind;
import dev.respite.platform.Limit;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.platform.Verdict;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalBiFunction;
import io.github.resilience4j.retry.RetryConfig;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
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

    private static final Call UNKNOWN_CALL = Call.of("POST", URI.create(""));

    private final Function<URI, Platform> platformOf;
    private final long maxWait;
    private final @Nullable Clock clock;
    private final Replies replies;

    private Respite(Function<URI, Platform> platformOf, long maxWait, @Nullable Clock clock, Replies replies) {
        this.platformOf = platformOf;
        this.maxWait = maxWait;
        this.clock = clock;
        this.replies = replies;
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
            Finding finding = find(outcome);
            return finding != null && finding.retries();
        };
    }

    /**
     * True for a result or an exception that should open the breaker: a stop, or a wait beyond the maximum. Given to
     * {@code recordResult} it would only count one failure, so use {@link #circuitBreakerConfig()} for that.
     */
    public <T> Predicate<T> stopPredicate() {
        return outcome -> {
            Finding finding = find(outcome);
            return finding != null && finding.stops();
        };
    }

    /** The whole wait that the reply asks for, however long; or 1 s, doubling, where nothing says. */
    public <T> IntervalBiFunction<T> intervalBiFunction() {
        return interval(Configs.DEFAULT_RETRY.getIntervalBiFunction());
    }

    /** Three attempts, for refusals only. */
    public RetryConfig retryConfig() {
        return retryConfig(Configs.DEFAULT_RETRY);
    }

    /**
     * Your configuration with the platform's signals on top. Your attempts count, and your interval is the fallback.
     * The results and exceptions that you named are still retried unless they are limits, but Resilience4j's default of
     * retrying every exception is dropped: a timed-out post may have been published.
     */
    public RetryConfig retryConfig(RetryConfig base) {
        return Configs.retry(this, base);
    }

    /** A breaker that one stop opens until the block ends, and that nothing else opens. */
    public CircuitBreakerConfig circuitBreakerConfig() {
        return circuitBreakerConfig(CircuitBreakerConfig.ofDefaults());
    }

    /** Your configuration with the platform's stops on top. Only the failures that you named still count. */
    public CircuitBreakerConfig circuitBreakerConfig(CircuitBreakerConfig base) {
        Clock shared = clock == null ? base.getClock() : clock;
        return Configs.breaker(withClock(shared), base, shared);
    }

    <T> IntervalBiFunction<T> interval(IntervalBiFunction<T> fallback) {
        return (attempt, either) -> {
            Object outcome = either.isLeft() ? either.getLeft() : either.get();
            if (outcome instanceof Retries.Refusal refusal && refusal.waitMillis >= 0) {
                return refusal.waitMillis;
            }
            Finding finding = find(outcome);
            return finding == null
                    ? fallback.apply(attempt, either)
                    : finding.waitMillis(attempt, Retries.intervals(fallback, either));
        };
    }

    /** The limit in a result or an exception. It never throws: Retry would take that for a failure and post again. */
    @Nullable
    Finding find(@Nullable Object outcome) {
        try {
            Reply reply = replies.find(outcome);
            if (reply == null) {
                return null;
            }
            Call call = reply.call().orElse(UNKNOWN_CALL);
            Platform platform = platformOf.apply(call.uri());
            if (platform.isQuiet(reply)) {
                return null;
            }
            Clock time = clock == null ? Clock.systemUTC() : clock;
            long now = time.millis();
            Verdict verdict = platform.read(call, reply, Instant.ofEpochMilli(now));
            return verdict.governing()
                    .map(limit -> new Finding(reply, limit, verdict, now, maxWait))
                    .orElse(null);
        } catch (RuntimeException e) {
            Faults.log("reading a reply", e);
            return null;
        }
    }

    /** Closes a limit's reply. The interval function comes next, and reads the bytes that the predicate left behind. */
    void discard(@Nullable Object result) {
        Finding finding = find(result);
        if (finding != null) {
            finding.reply().discard();
        }
    }

    static long waitMillis(Duration maxWait) {
        if (maxWait.isNegative()) {
            throw new IllegalArgumentException("maxWait must not be negative: " + maxWait);
        }
        return maxWait.compareTo(Duration.ofMillis(Times.HORIZON)) > 0 ? Times.HORIZON : maxWait.toMillis();
    }

    /** A limit, as a caller without memory must treat it. */
    record Finding(Reply reply, Limit limit, Verdict verdict, long now, long maxWait) {
        boolean refused() {
            return verdict.refused();
        }

        /** A success that merely used up a short window, which the user may have a reason of their own to retry. */
        boolean inPassing() {
            return reply.status() < 300 && !stops() && verdict.limits().stream().allMatch(Limit::isInPassing);
        }

        boolean retries() {
            return refused() && isShortWait();
        }

        boolean stops() {
            return limit.blocksScope() && !isShortWait();
        }

        private boolean isShortWait() {
            return limit.kind() == Kind.WAIT && limit.until().toEpochMilli() - now <= maxWait;
        }

        /** A guess doubles with each attempt, but not past the wait that the predicate has agreed to. */
        long waitMillis(int attempt, IntToLongFunction interval) {
            long agreed = Math.max(maxWait, limit.until().toEpochMilli() - now);
            return Math.min(limit.until(Math.max(0, attempt - 1), interval) - now, agreed);
        }
    }
}
