package dev.respite.internal.resilience4j;

import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.ratelimiter.internal.AtomicRateLimiter;
import org.jspecify.annotations.Nullable;

/** Paces a whole app by the {@link RateLimiter} of its name, if there is one, and never parks in it. */
public final class AppPacer implements AutoCloseable {
    private final String app;

    /** The application may use the limiter itself, and must not lose permits to a guard that only watches. */
    private final boolean observeOnly;

    /** Null if there is none, and once closed. */
    private volatile @Nullable RateLimiterRegistry registry;

    public AppPacer(String app, @Nullable RateLimiterRegistry registry, boolean observeOnly) {
        this.app = app;
        this.registry = registry;
        this.observeOnly = observeOnly;
    }

    /** Looked up for each call, so that a limiter can be added, replaced or removed at any time. */
    private @Nullable RateLimiter limiter() {
        RateLimiterRegistry current = registry;
        return current == null ? null : current.find(app).orElse(null);
    }

    public boolean isActive() {
        return limiter() != null;
    }

    /** Milliseconds until a permit is free; 0 if one is. It takes none. */
    public long waitMillis() {
        RateLimiter current = limiter();
        if (current == null || current.getMetrics().getAvailablePermissions() > 0) {
            return 0;
        }
        long nanos = current instanceof AtomicRateLimiter atomic
                ? atomic.getDetailedMetrics().getNanosToWait()
                : current.getRateLimiterConfig().getLimitRefreshPeriod().toNanos();
        return nanos / 1_000_000 + 1;
    }

    /** Takes a permit and returns 0, or returns the wait. The lock keeps callers from reserving a future permit. */
    public synchronized long acquire() {
        RateLimiter current = limiter();
        long wait = waitMillis();
        if (current == null || wait > 0 || observeOnly) {
            return wait;
        }
        boolean granted =
                current instanceof AtomicRateLimiter ? current.reservePermission() == 0 : current.acquirePermission();
        return granted ? 0 : Math.max(1, waitMillis());
    }

    @Override
    public void close() {
        registry = null;
    }
}
