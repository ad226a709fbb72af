package dev.respite;

import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.ratelimiter.internal.AtomicRateLimiter;
import org.jspecify.annotations.Nullable;

/** Paces a whole app by the {@link RateLimiter} of its name, if there is one, and never parks in it. */
final class Pacer {
    private final String app;

    /** The application may use the limiter itself, and must not lose permits to a guard that only watches. */
    private final boolean observeOnly;

    private volatile @Nullable RateLimiter limiter;

    Pacer(String app, @Nullable RateLimiterRegistry registry, boolean observeOnly) {
        this.observeOnly = observeOnly;
        this.app = app;
        if (registry != null) {
            registry.getEventPublisher()
                    .onEntryAdded(event -> use(event.getAddedEntry(), true))
                    .onEntryReplaced(event -> use(event.getNewEntry(), true))
                    .onEntryRemoved(event -> use(event.getRemovedEntry(), false));
            registry.find(app).ifPresent(found -> use(found, true));
        }
    }

    private void use(RateLimiter changed, boolean registered) {
        if (changed.getName().equals(app)) {
            limiter = registered ? changed : null;
        }
    }

    boolean isActive() {
        return limiter != null;
    }

    /** Milliseconds until a permit is free; 0 if one is. It takes none. */
    long waitMillis() {
        RateLimiter current = limiter;
        if (current == null || current.getMetrics().getAvailablePermissions() > 0) {
            return 0;
        }
        long nanos = current instanceof AtomicRateLimiter atomic
                ? atomic.getDetailedMetrics().getNanosToWait()
                : current.getRateLimiterConfig().getLimitRefreshPeriod().toNanos();
        return nanos / 1_000_000 + 1;
    }

    /** Takes a permit and returns 0, or returns the wait. The lock keeps callers from reserving a future permit. */
    synchronized long acquire() {
        RateLimiter current = limiter;
        long wait = waitMillis();
        if (current == null || wait > 0 || observeOnly) {
            return wait;
        }
        boolean granted =
                current instanceof AtomicRateLimiter ? current.reservePermission() == 0 : current.acquirePermission();
        return granted ? 0 : Math.max(1, waitMillis());
    }
}
