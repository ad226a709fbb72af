package dev.respite.internal.resilience4j;

import dev.respite.platform.Scope;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tracks which of each app's breakers an operator has forced open, in one registry.
 *
 * <p>Resilience4j cannot unsubscribe a listener. So all the guards on a registry share one of these, which listens once
 * to the registry and once to each breaker of an app. A guard that closes only has to leave {@link #apps}.
 */
final class ForcedBreakers {
    private static final Map<CircuitBreakerRegistry, ForcedBreakers> BY_REGISTRY = new WeakHashMap<>();

    private final Map<String, App> apps = new HashMap<>();
    private final Set<CircuitBreaker> listenedTo = Collections.newSetFromMap(new WeakHashMap<>());

    private static final class App {
        final Set<String> forcedBuckets = ConcurrentHashMap.newKeySet();
        int guards;
    }

    private ForcedBreakers() {}

    static ForcedBreakers in(CircuitBreakerRegistry registry) {
        synchronized (BY_REGISTRY) {
            return BY_REGISTRY.computeIfAbsent(registry, unseen -> {
                ForcedBreakers tracker = new ForcedBreakers();
                registry.getEventPublisher()
                        .onEntryAdded(event -> tracker.update(event.getAddedEntry(), true))
                        .onEntryReplaced(event -> tracker.update(event.getNewEntry(), true))
                        .onEntryRemoved(event -> tracker.update(event.getRemovedEntry(), false));
                return tracker;
            });
        }
    }

    /** The app's forced buckets, kept up to date until {@link #unwatch}. */
    synchronized Set<String> watch(String name, CircuitBreakerRegistry registry) {
        App app = apps.computeIfAbsent(name, unseen -> new App());
        app.guards++;
        for (CircuitBreaker breaker : registry.getAllCircuitBreakers()) {
            if (breaker.getName().startsWith(name)) {
                update(breaker, true);
            }
        }
        return Collections.unmodifiableSet(app.forcedBuckets);
    }

    synchronized void unwatch(String name) {
        apps.computeIfPresent(name, (same, app) -> --app.guards == 0 ? null : app);
    }

    /** The breaker {@code a.b.c} may be the whole of app {@code a.b.c}, or a bucket of app {@code a} or {@code a.b}. */
    private synchronized void update(CircuitBreaker breaker, boolean registered) {
        String name = breaker.getName();
        update(breaker, registered, name, Scope.EVERYTHING);
        for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
            update(breaker, registered, name.substring(0, dot), name.substring(dot + 1));
        }
    }

    private void update(CircuitBreaker breaker, boolean registered, String appName, String bucket) {
        App app = apps.get(appName);
        if (app == null) {
            return;
        }
        if (registered && listenedTo.add(breaker)) {
            breaker.getEventPublisher().onStateTransition(event -> update(breaker, true));
        }
        if (registered && breaker.getState() == State.FORCED_OPEN) {
            app.forcedBuckets.add(bucket);
        } else {
            app.forcedBuckets.remove(bucket);
        }
    }
}
