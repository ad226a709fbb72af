package dev.respite.internal.resilience4j;

import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.retry.Retry;
import java.util.Arrays;

/** What the application's Resilience4j can do. It looks for methods, since a shaded jar states no version. */
public final class Resilience4jVersion {
    /** From 2.4.0, a half-open breaker that hears nothing can close. Before, it could only open again. */
    static final boolean CAN_CLOSE_AFTER_HALF_OPEN =
            has(CircuitBreakerConfig.class, "getTransitionToStateAfterWaitDuration");

    private static final boolean SUPPORTED =
            has(CircuitBreakerConfig.class, "getClock") && has(Retry.class, "decorateConsumer");

    private Resilience4jVersion() {}

    /** Fails now, with the remedy, in place of a {@link NoSuchMethodError} at the first refusal. */
    public static void requireSupported() {
        if (!SUPPORTED) {
            throw new IllegalStateException(
                    "Respite needs Resilience4j 2.3.0 or later, and the application has an older one."
                            + " Import io.github.resilience4j:resilience4j-bom in that version or a later one");
        }
    }

    private static boolean has(Class<?> type, String method) {
        return Arrays.stream(type.getMethods())
                .anyMatch(found -> found.getName().equals(method));
    }
}
