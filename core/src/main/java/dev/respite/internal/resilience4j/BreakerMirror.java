package dev.respite;

import dev.respite.limit.Hold;
import dev.respite.limit.Ledger;
import dev.respite.platform.Scope;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Mirrors each app-wide block in a real breaker, where dashboards already look: {@code <app>} for the whole app and
 * {@code <app>.<bucket>} for one bucket. The ledger stays the truth, and a breaker is obeyed only when forced open.
 */
final class Breakers {
    /** Beyond so many, a bucket's breaker leaves the registry with its block. */
    private static final int MAX_KEPT = 100;

    private final String app;
    private final CircuitBreakerRegistry registry;
    private final CircuitBreakerConfig config;
    private final Set<String> forcedBuckets = ConcurrentHashMap.newKeySet();
    private final Set<String> created = new HashSet<>();
    private final Map<String, Long> openedUntil = new HashMap<>();

    Breakers(String app, Respite respite, Clock clock, CircuitBreakerRegistry registry) {
        this.app = app;
        this.registry = registry;
        this.config = CircuitBreakerConfig.from(
                        respite.withClock(clock).circuitBreakerConfig(registry.getDefaultConfig()))
                // Or an idle app would look blocked until its next call.
                .enableAutomaticTransitionFromOpenToHalfOpen()
                .build();
        registry.circuitBreaker(app, config);
        registry.getEventPublisher()
                .onEntryAdded(event -> watch(event.getAddedEntry()))
                .onEntryReplaced(event -> watch(event.getNewEntry()))
                .onEntryRemoved(event -> update(event.getRemovedEntry(), false));
        registry.getAllCircuitBreakers().forEach(this::watch);
    }

    private void watch(CircuitBreaker breaker) {
        if (bucketOf(breaker) != null) {
            breaker.getEventPublisher().onStateTransition(event -> update(breaker, true));
            update(breaker, true);
        }
    }

    private void update(CircuitBreaker breaker, boolean registered) {
        String bucket = bucketOf(breaker);
        if (bucket != null && registered && breaker.getState() == State.FORCED_OPEN) {
            forcedBuckets.add(bucket);
        } else if (bucket != null) {
            forcedBuckets.remove(bucket);
        }
    }

    private @Nullable String bucketOf(CircuitBreaker breaker) {
        String name = breaker.getName();
        if (name.equals(app)) {
            return Scope.EVERYTHING;
        }
        return name.startsWith(app + '.') ? name.substring(app.length() + 1) : null;
    }

    /** The buckets whose breakers an operator has forced open. */
    Set<String> forcedBuckets() {
        return forcedBuckets;
    }

    /** Reads the hold afresh under the lock, since events for one scope can overtake each other. */
    synchronized void mirror(Scope scope, Ledger ledger, long now) {
        String name = scope.bucket().equals(Scope.EVERYTHING) ? app : app + '.' + scope.bucket();
        Hold hold = ledger.hold(scope);
        if (hold == null) {
            close(name);
        } else if (hold.isLive(now) && openedUntil.getOrDefault(name, 0L) != hold.until()) {
            if (registry.find(name).isEmpty()) {
                created.add(name);
            }
            CircuitBreaker breaker = registry.circuitBreaker(name, config);
            if (isAutomatic(breaker)) {
                openedUntil.put(name, hold.until());
                breaker.transitionToOpenStateFor(Duration.ofMillis(hold.until() - now));
            }
        }
    }

    private void close(String name) {
        CircuitBreaker breaker = registry.find(name).orElse(null);
        if (openedUntil.remove(name) == null || breaker == null || !isAutomatic(breaker)) {
            return;
        }
        if (breaker.getState() != State.CLOSED) {
            breaker.transitionToClosedState();
        }
        if (created.size() > MAX_KEPT && created.remove(name)) {
            registry.remove(name);
        }
    }

    /** The other states are an operator's choice. */
    private static boolean isAutomatic(CircuitBreaker breaker) {
        State state = breaker.getState();
        return state == State.CLOSED || state == State.OPEN || state == State.HALF_OPEN;
    }
}
