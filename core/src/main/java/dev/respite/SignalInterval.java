package dev.respite;

import io.github.resilience4j.core.IntervalBiFunction;
import io.github.resilience4j.core.functions.Either;

/** For Resilience4j's YAML key {@code interval-bi-function}: the wait of {@link Respite#byUrl()}. */
public final class SignalInterval implements IntervalBiFunction<Object> {
    private final IntervalBiFunction<Object> interval = Respite.byUrl().intervalBiFunction();

    @Override
    public Long apply(Integer attempt, Either<Throwable, Object> outcome) {
        return interval.apply(attempt, outcome);
    }
}
