package dev.respite.internal.resilience4j;

import dev.respite.internal.rules.Limit;
import io.github.resilience4j.core.IntervalBiFunction;
import io.github.resilience4j.core.functions.Either;
import io.github.resilience4j.retry.RetryConfig;
import java.util.function.IntToLongFunction;

/** The waits between attempts, for refusals that state no time. */
public final class Intervals {
    /** Three attempts, with a wait of 1 s that doubles. */
    public static final RetryConfig DEFAULT_RETRY = RetryConfig.custom()
            .intervalFunction(attempt -> Limit.DEFAULT_INTERVAL.applyAsLong(Math.min(attempt, 10)))
            .build();

    private Intervals() {}

    /** Replaces Resilience4j's default of a flat half second, and leaves any other interval alone. */
    static RetryConfig doublingUnlessTuned(RetryConfig config) {
        IntToLongFunction interval = byAttempt(config);
        boolean stock = interval.applyAsLong(1) == RetryConfig.DEFAULT_WAIT_DURATION
                && interval.applyAsLong(2) == RetryConfig.DEFAULT_WAIT_DURATION;
        return stock
                ? RetryConfig.from(config)
                        .intervalBiFunction(DEFAULT_RETRY.getIntervalBiFunction())
                        .build()
                : config;
    }

    static IntToLongFunction byAttempt(RetryConfig config) {
        return byAttempt(config.getIntervalBiFunction(), Either.left(new RefusedCall("Refused with no time", -1)));
    }

    /** A user's interval by attempt. One that cannot answer for this outcome gives way to the default. */
    static <T> IntToLongFunction byAttempt(IntervalBiFunction<T> function, Either<Throwable, T> outcome) {
        return attempt -> {
            try {
                return function.apply(attempt, outcome);
            } catch (RuntimeException e) {
                return Limit.DEFAULT_INTERVAL.applyAsLong(attempt);
            }
        };
    }
}
