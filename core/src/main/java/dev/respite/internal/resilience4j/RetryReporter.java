package dev.respite;

import dev.respite.internal.Faults;
import dev.respite.limit.Block;
import dev.respite.platform.Limit;
import dev.respite.platform.Platform;
import io.github.resilience4j.core.IntervalBiFunction;
import io.github.resilience4j.core.functions.Either;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.RetryRegistry;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A guard's use of the {@link Retry} of its name. The guard decides what is sent again; the Retry supplies attempts and
 * the fallback interval, and is told what happened so that its events and metrics fire. Nothing here sleeps.
 */
final class Retries {
    private final Retry retry;
    private final RetryConfig config;

    /** A context that no refusal ever touches has no state, so every healthy call can share it. */
    private final Retry.AsyncContext<Object> untouched;

    final IntToLongFunction interval;

    Retries(String name, Platform platform, @Nullable RetryRegistry registry) {
        Respite respite = Respite.of(platform);
        retry = registry == null
                ? Retry.of(name, respite.retryConfig())
                : registry.retry(name, () -> respite.retryConfig(orOurDefault(registry.getDefaultConfig())));
        config = retry.getRetryConfig();
        untouched = retry.asyncContext();
        interval = intervals(config);
    }

    /** A registry that nobody has tuned waits a flat half second. */
    private static RetryConfig orOurDefault(RetryConfig config) {
        IntToLongFunction interval = intervals(config);
        boolean stock = interval.applyAsLong(1) == RetryConfig.DEFAULT_WAIT_DURATION
                && interval.applyAsLong(2) == RetryConfig.DEFAULT_WAIT_DURATION;
        return stock
                ? RetryConfig.from(config)
                        .intervalBiFunction(Configs.DEFAULT_RETRY.getIntervalBiFunction())
                        .build()
                : config;
    }

    private static IntToLongFunction intervals(RetryConfig config) {
        return intervals(config.getIntervalBiFunction(), Either.left(new Refusal("Refused with no time", -1)));
    }

    /** A user's interval by attempt. One that cannot answer for this outcome gives way to the default. */
    static <T> IntToLongFunction intervals(IntervalBiFunction<T> function, Either<Throwable, T> outcome) {
        return attempt -> {
            try {
                return function.apply(attempt, outcome);
            } catch (RuntimeException e) {
                return Limit.DEFAULT_INTERVAL.applyAsLong(attempt);
            }
        };
    }

    int maxAttempts() {
        return config.getMaxAttempts();
    }

    Retry.AsyncContext<Object> newContext() {
        return retry.asyncContext();
    }

    void succeeded(Retry.@Nullable AsyncContext<Object> context) {
        try {
            (context == null ? untouched : context).onComplete();
        } catch (RuntimeException e) {
            Faults.log("a Retry's event consumer", e);
        }
    }

    /** A refusal that is retried after the wait, or that used the last attempt. */
    void refused(Retry.AsyncContext<Object> context, Block block, long waitMillis) {
        report(context, new Refusal(block.toString(), waitMillis), true);
    }

    /** A refusal that goes back to the caller with attempts to spare. */
    void gaveUp(Block block) {
        report(untouched, new Refusal(block.toString(), -1), false);
    }

    void failed(Throwable failure) {
        report(untouched, Faults.withoutMessage(failure), false);
    }

    private void report(Retry.AsyncContext<Object> context, Throwable what, boolean retryable) {
        try {
            // A Retry that the user built may retry everything, and would announce a retry that never comes.
            if (retryable || !config.getExceptionPredicate().test(what)) {
                context.onError(what);
            }
        } catch (RuntimeException e) {
            Faults.log("a Retry's event consumer", e);
        }
    }

    /** Stands for a refused call in a Retry's events, in place of a reply or an exception that may hold a token. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        /** Negative if no retry follows. */
        final long waitMillis;

        Refusal(String message, long waitMillis) {
            super(message, null, false, false);
            this.waitMillis = waitMillis;
        }
    }
}
