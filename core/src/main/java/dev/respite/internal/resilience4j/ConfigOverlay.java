package dev.respite.internal.resilience4j;

import dev.respite.BlockedException;
import dev.respite.PartlySentException;
import dev.respite.internal.Causes;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.TransitionCheckResult;
import io.github.resilience4j.ratelimiter.RequestNotPermitted;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lays a {@link LimitFinder}'s reading of replies over a user's Resilience4j configuration. */
public final class ConfigOverlay {
    /** How long a half-open breaker waits for its one trial call to report. */
    private static final Duration TRIAL_TIMEOUT = Duration.ofSeconds(30);

    private static final CircuitBreakerConfig STOCK = CircuitBreakerConfig.ofDefaults();

    private ConfigOverlay() {}

    public static RetryConfig retry(LimitFinder finder, RetryConfig base) {
        Predicate<Object> theirResults = base.getResultPredicate();
        Predicate<Throwable> theirExceptions = named(base.getExceptionPredicate());
        BiConsumer<Integer, Object> theirConsumer = base.getConsumeResultBeforeRetryAttempt();
        return RetryConfig.from(base)
                .retryOnResult(result -> {
                    FoundLimit found = finder.find(result);
                    return (found == null || found.inPassing())
                            ? theirResults != null && theirResults.test(result)
                            : found.retries();
                })
                // A list is joined to the predicate with OR, and so could have a cap retried.
                .retryExceptions()
                .retryOnException(failure -> {
                    if (failure instanceof RefusedCall refusal) {
                        return refusal.waitMillis >= 0;
                    }
                    FoundLimit found = finder.find(failure);
                    return found != null ? found.retries() : !isRejection(failure) && theirExceptions.test(failure);
                })
                .intervalBiFunction(finder.interval(base.getIntervalBiFunction()))
                .consumeResultBeforeRetryAttempt((attempt, result) -> {
                    if (theirConsumer != null) {
                        theirConsumer.accept(attempt, result);
                    }
                    finder.discard(result);
                })
                .build();
    }

    public static CircuitBreakerConfig breaker(LimitFinder finder, CircuitBreakerConfig base) {
        Predicate<Throwable> theirFailures = named(base.getRecordExceptionPredicate());
        CircuitBreakerConfig.Builder builder = CircuitBreakerConfig.from(base)
                .clock(finder.clock())
                // A limit that is recorded or ignored never reaches transitionOnResult.
                .recordResult(result -> base.getRecordResultPredicate().test(result) && !isLimit(finder.find(result)))
                .recordExceptions()
                .recordException(e -> theirFailures.test(e) && !isRejection(e) && !isLimit(finder.find(e)))
                .ignoreExceptions()
                .ignoreException(e -> base.getIgnoreExceptionPredicate().test(e) && !isLimit(finder.find(e)))
                .transitionOnResult(either -> {
                    FoundLimit found = finder.find(either.isLeft() ? either.getLeft() : either.get());
                    // The breaker refuses a call at exactly its deadline.
                    return found != null && found.stops()
                            ? TransitionCheckResult.transitionToOpenAndWaitUntil(
                                    found.limit().until().minusNanos(1))
                            : base.getTransitionOnResult().apply(either);
                })
                // A half-open breaker ignores transitionOnResult. With one permit it closes first, and so hears it.
                .permittedNumberOfCallsInHalfOpenState(1);
        if (base.getMaxWaitDurationInHalfOpenState().isZero()) {
            // Or a probe that never reports would leave it half-open for good.
            builder.maxWaitDurationInHalfOpenState(TRIAL_TIMEOUT);
            if (Resilience4jVersion.CAN_CLOSE_AFTER_HALF_OPEN) {
                builder.transitionToStateAfterWaitDuration(CircuitBreaker.State.CLOSED);
            }
        }
        if (hasStockSlowCalls(base)) {
            // Or a long upload that succeeds would reopen it.
            builder.slowCallDurationThreshold(Duration.ofDays(365));
        }
        return builder.build();
    }

    /** Whether the user has named no failure and no slow call, so that only a stop can open the breaker. */
    static boolean opensOnStopsOnly(CircuitBreakerConfig base) {
        return hasStockSlowCalls(base)
                && base.getRecordExceptionPredicate().equals(STOCK.getRecordExceptionPredicate())
                && base.getRecordResultPredicate().equals(STOCK.getRecordResultPredicate());
    }

    private static boolean hasStockSlowCalls(CircuitBreakerConfig base) {
        return base.getSlowCallDurationThreshold().equals(STOCK.getSlowCallDurationThreshold())
                && base.getSlowCallRateThreshold() == STOCK.getSlowCallRateThreshold();
    }

    private static boolean isLimit(@Nullable FoundLimit found) {
        return found != null && (found.refused() || found.stops());
    }

    /** A call that a breaker, a limiter or a guard has already turned away. */
    private static boolean isRejection(Throwable failure) {
        return Causes.of(failure).stream()
                .anyMatch(cause -> cause instanceof CallNotPermittedException
                        || cause instanceof RequestNotPermitted
                        || cause instanceof BlockedException
                        || cause instanceof PartlySentException);
    }

    /** The exceptions that the user named. The stock predicate gives itself away by accepting one that nobody can. */
    private static Predicate<Throwable> named(Predicate<Throwable> predicate) {
        try {
            return predicate.test(new Unnameable()) ? failure -> false : predicate;
        } catch (RuntimeException fromTheirOwn) {
            return predicate;
        }
    }

    @SuppressWarnings("ExtendsThrowable")
    private static final class Unnameable extends Throwable {
        private static final long serialVersionUID = 1L;

        Unnameable() {
            super("", null, false, false);
        }
    }
}
