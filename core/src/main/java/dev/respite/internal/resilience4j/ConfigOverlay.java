package dev.respite;

import dev.respite.Respite.Finding;
import dev.respite.internal.Causes;
import dev.respite.limit.Hold;
import dev.respite.platform.Limit;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.TransitionCheckResult;
import io.github.resilience4j.ratelimiter.RequestNotPermitted;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Clock;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lays a {@link Respite}'s reading of replies over a user's Resilience4j configuration. */
final class Configs {
    static final RetryConfig DEFAULT_RETRY = RetryConfig.custom()
            .intervalFunction(attempt -> Limit.DEFAULT_INTERVAL.applyAsLong(Math.min(attempt, 10)))
            .build();

    private Configs() {}

    static RetryConfig retry(Respite respite, RetryConfig base) {
        Predicate<Object> theirResults = base.getResultPredicate();
        Predicate<Throwable> theirExceptions = named(base.getExceptionPredicate());
        BiConsumer<Integer, Object> theirConsumer = base.getConsumeResultBeforeRetryAttempt();
        return RetryConfig.from(base)
                .retryOnResult(result -> {
                    Finding finding = respite.find(result);
                    return (finding == null || finding.inPassing())
                            ? theirResults != null && theirResults.test(result)
                            : finding.retries();
                })
                // A list is joined to the predicate with OR, and so could have a cap retried.
                .retryExceptions()
                .retryOnException(failure -> {
                    if (failure instanceof Retries.Refusal refusal) {
                        return refusal.waitMillis >= 0;
                    }
                    Finding finding = respite.find(failure);
                    return finding != null ? finding.retries() : !isRejection(failure) && theirExceptions.test(failure);
                })
                .intervalBiFunction(respite.interval(base.getIntervalBiFunction()))
                .consumeResultBeforeRetryAttempt((attempt, result) -> {
                    if (theirConsumer != null) {
                        theirConsumer.accept(attempt, result);
                    }
                    respite.discard(result);
                })
                .build();
    }

    static CircuitBreakerConfig breaker(Respite respite, CircuitBreakerConfig base, Clock clock) {
        Predicate<Throwable> theirFailures = named(base.getRecordExceptionPredicate());
        CircuitBreakerConfig.Builder builder = CircuitBreakerConfig.from(base)
                .clock(clock)
                // A limit that is recorded or ignored never reaches transitionOnResult.
                .recordResult(result -> base.getRecordResultPredicate().test(result) && !isLimit(respite.find(result)))
                .recordExceptions()
                .recordException(e -> theirFailures.test(e) && !isRejection(e) && !isLimit(respite.find(e)))
                .ignoreExceptions()
                .ignoreException(e -> base.getIgnoreExceptionPredicate().test(e) && !isLimit(respite.find(e)))
                .transitionOnResult(either -> {
                    Finding finding = respite.find(either.isLeft() ? either.getLeft() : either.get());
                    // The breaker refuses a call at exactly its deadline.
                    return finding != null && finding.stops()
                            ? TransitionCheckResult.transitionToOpenAndWaitUntil(
                                    finding.limit().until().minusNanos(1))
                            : base.getTransitionOnResult().apply(either);
                })
                // A half-open breaker ignores transitionOnResult. With one permit it closes first, and so hears it.
                .permittedNumberOfCallsInHalfOpenState(1);
        CircuitBreakerConfig stock = CircuitBreakerConfig.ofDefaults();
        if (base.getMaxWaitDurationInHalfOpenState().isZero()) {
            // Or a probe that never reports would leave it half-open for good.
            builder.maxWaitDurationInHalfOpenState(Duration.ofMillis(Hold.LEASE))
                    .transitionToStateAfterWaitDuration(CircuitBreaker.State.CLOSED);
        }
        if (base.getSlowCallDurationThreshold().equals(stock.getSlowCallDurationThreshold())
                && base.getSlowCallRateThreshold() == stock.getSlowCallRateThreshold()) {
            // Or a long upload that succeeds would reopen it.
            builder.slowCallDurationThreshold(Duration.ofDays(365));
        }
        return builder.build();
    }

    private static boolean isLimit(@Nullable Finding finding) {
        return finding != null && (finding.refused() || finding.stops());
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
