package dev.respite.internal.resilience4j;

import dev.respite.Respite;
import dev.respite.internal.rules.Rulebook;
import dev.respite.platform.Platform;
import dev.respite.platform.Scope;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shows each app-wide block in a real breaker, where dashboards already look: {@code <app>} for the whole app and
 * {@code <app>.<bucket>} for one bucket. The store stays the truth, and a breaker is obeyed only when forced open.
 * Without a registry nobody could see a breaker, so none is made.
 */
public final class BreakerMirror implements AutoCloseable {
    /** Beyond so many, a bucket's breaker leaves the registry with its block. */
    private static final int MAX_KEPT_BUCKETS = 100;

    private final String app;
    private final Platform platform;
    private final Clock clock;
    private final Set<String> forcedBuckets;
    private final Map<String, RegistryEntry<CircuitBreaker>> entries = new HashMap<>();
    private final Map<String, Long> openedUntil = new HashMap<>();
    private final Map<String, Long> mainBucketEnds = new HashMap<>();

    /** Null if there is none, and once closed. */
    private @Nullable CircuitBreakerRegistry registry;

    public BreakerMirror(String app, Platform platform, Clock clock, @Nullable CircuitBreakerRegistry registry) {
        this.app = app;
        this.platform = platform;
        this.clock = clock;
        this.registry = registry;
        if (registry == null) {
            forcedBuckets = Set.of();
        } else {
            breaker(registry, app);
            forcedBuckets = ForcedBreakers.in(registry).watch(app, registry);
        }
    }

    /** A live view of the buckets whose breakers an operator has forced open. */
    public Set<String> forcedBuckets() {
        return forcedBuckets;
    }

    /**
     * Opens the bucket's breaker until its block ends, or closes it if there is no block.
     *
     * @param untilMillis the end of the block. It is read under the lock, since news of one bucket can arrive out of order
     */
    public synchronized void show(String bucket, Supplier<OptionalLong> untilMillis, long now) {
        if (registry == null || Rulebook.isOneTargets(bucket)) {
            return;
        }
        boolean main = bucket.equals(Scope.EVERYTHING)
                || bucket.equals(Rulebook.stateless(platform).mainBucket());
        String name = main ? app : app + '.' + bucket;
        OptionalLong until = main ? latestOfMainBuckets(bucket, untilMillis.get()) : untilMillis.get();
        if (until.isEmpty()) {
            showClosed(registry, name);
        } else if (until.getAsLong() > now && openedUntil.getOrDefault(name, 0L) != until.getAsLong()) {
            CircuitBreaker breaker = breaker(registry, name);
            if (isAutomatic(breaker)) {
                openedUntil.put(name, until.getAsLong());
                breaker.transitionToOpenStateFor(Duration.ofMillis(until.getAsLong() - now));
            }
        }
    }

    /** Meta's plain Graph calls share the app's breaker with the block on all calls, so it stays open for both. */
    private OptionalLong latestOfMainBuckets(String bucket, OptionalLong until) {
        until.ifPresentOrElse(end -> mainBucketEnds.put(bucket, end), () -> mainBucketEnds.remove(bucket));
        return mainBucketEnds.values().stream().mapToLong(Long::longValue).max();
    }

    private void showClosed(CircuitBreakerRegistry registry, String name) {
        CircuitBreaker breaker = registry.find(name).orElse(null);
        if (openedUntil.remove(name) == null || breaker == null || !isAutomatic(breaker)) {
            return;
        }
        closeBreaker(breaker);
        if (!name.equals(app) && entries.size() - 1 > MAX_KEPT_BUCKETS) {
            release(entries.remove(name));
        }
    }

    private CircuitBreaker breaker(CircuitBreakerRegistry registry, String name) {
        RegistryEntry<CircuitBreaker> entry =
                RegistryEntry.use(registry, name, () -> registry.circuitBreaker(name, config(registry)));
        release(entries.put(name, entry));
        return entry.instance();
    }

    private CircuitBreakerConfig config(CircuitBreakerRegistry registry) {
        CircuitBreakerConfig.Builder config = CircuitBreakerConfig.from(
                        Respite.of(platform).withClock(clock).circuitBreakerConfig(registry.getDefaultConfig()))
                // Or an idle app would look blocked until its next call.
                .enableAutomaticTransitionFromOpenToHalfOpen();
        if (!Resilience4jVersion.CAN_CLOSE_AFTER_HALF_OPEN) {
            // It stays half-open until the guard closes it. With a time limit it would reopen every minute.
            config.maxWaitDurationInHalfOpenState(Duration.ZERO);
        }
        if (ConfigOverlay.opensOnStopsOnly(registry.getDefaultConfig())
                && registry.getDefaultConfig().getSlidingWindowSize()
                        == CircuitBreakerConfig.DEFAULT_SLIDING_WINDOW_SIZE) {
            // No rate is ever judged, and the default window of 100 calls would take a third of an idle guard's memory.
            config.slidingWindowSize(1);
        }
        return config.build();
    }

    /** Stops watching the registry, and takes out the breakers that were made for this guard alone. */
    @Override
    public synchronized void close() {
        if (registry != null) {
            ForcedBreakers.in(registry).unwatch(app);
            registry = null;
            entries.values().forEach(BreakerMirror::release);
            entries.clear();
            openedUntil.clear();
        }
    }

    private static void release(@Nullable RegistryEntry<CircuitBreaker> entry) {
        // An open breaker has a timer, which would keep it in memory until the block ends.
        if (entry != null && entry.release() && isAutomatic(entry.instance())) {
            closeBreaker(entry.instance());
        }
    }

    private static void closeBreaker(CircuitBreaker breaker) {
        if (breaker.getState() != State.CLOSED) {
            breaker.transitionToClosedState();
        }
    }

    /** The other states are an operator's choice. */
    private static boolean isAutomatic(CircuitBreaker breaker) {
        State state = breaker.getState();
        return state == State.CLOSED || state == State.OPEN || state == State.HALF_OPEN;
    }
}
