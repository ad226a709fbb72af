package dev.respite;

import java.util.function.Predicate;

/**
 * For Resilience4j's YAML keys {@code result-predicate} and {@code retry-exception-predicate}: the retry predicate of
 * {@link Respite#byUrl()}. Set both, since Resilience4j otherwise retries every exception.
 */
public final class SignalPredicate implements Predicate<Object> {
    private final Predicate<Object> retries = Respite.byUrl().retryPredicate();

    @Override
    public boolean test(Object outcome) {
        return retries.test(outcome);
    }
}
