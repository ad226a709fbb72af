package dev.respite.internal.sync;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.spi.RowStore;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;

/** The apps that use one shared store. An app's copy is dropped once it has no guard, and the store has all of it. */
final class SharedStates implements AppStates {
    /** Closing waits for writes for as long as the store keeps taking them, up to this. */
    private static final Duration LONGEST_FLUSH = Duration.ofMinutes(1);

    private final Map<String, SharedState> apps = new ConcurrentHashMap<>();
    private final Map<String, Integer> guards = new HashMap<>();
    private final StoreLink link;
    private final ChangeFeed feed;

    /** A short job may exit without closing the store, and the block that it has just met must not be lost. */
    private final Thread flushAtExit = new Thread(this::flushAll, "respite-store-exit");

    private SharedStates(StoreLink link) {
        this.link = link;
        this.feed = new ChangeFeed(link, apps, () -> apps.keySet().forEach(this::dropIfUnused));
    }

    static SharedStates start(RowStore rows, Duration timeout, Logger log) {
        SharedStates states = new SharedStates(new StoreLink(rows, timeout, log));
        Thread thread = new Thread(states.feed, "respite-store");
        thread.setDaemon(true);
        thread.start();
        Runtime.getRuntime().addShutdownHook(states.flushAtExit);
        return states;
    }

    @Override
    public AppState open(String app, Clock clock) {
        feed.firstAttempt.join();
        SharedState state;
        synchronized (this) {
            if (link.isClosed()) {
                throw new IllegalStateException("This store is closed");
            }
            guards.merge(app, 1, Integer::sum);
            state = apps.computeIfAbsent(app, name -> new SharedState(name, clock, link));
        }
        // If the store is away, the feed catches this app up with the others.
        if (link.isReadable()) {
            state.catchUp.run().join();
        }
        return state;
    }

    @Override
    public void release(String app) {
        SharedState state = apps.get(app);
        if (state != null) {
            await(state.flush());
        }
        synchronized (this) {
            guards.computeIfPresent(app, (name, count) -> count > 1 ? count - 1 : null);
            dropIfUnused(app);
        }
    }

    private synchronized void dropIfUnused(String app) {
        if (!guards.containsKey(app)) {
            apps.computeIfPresent(app, (name, state) -> state.hasUnsent() && !link.isClosed() ? state : null);
        }
    }

    @Override
    public boolean isAvailable() {
        feed.firstAttempt.join();
        return link.isAvailable();
    }

    /** A short job cannot wait for the feed to find that an outage is over, so this makes one last attempt. */
    private void flushAll() {
        await(flushEach());
        if (apps.values().stream().anyMatch(SharedState::hasUnsent)) {
            link.testWrite(link.timeout);
            await(flushEach());
        }
    }

    private CompletableFuture<?> flushEach() {
        return CompletableFuture.allOf(
                apps.values().stream().map(SharedState::flush).toArray(CompletableFuture<?>[]::new));
    }

    private static void await(CompletableFuture<?> flush) {
        flush.thenApply(done -> true)
                .completeOnTimeout(false, LONGEST_FLUSH.toMillis(), MILLISECONDS)
                .join();
    }

    @Override
    public synchronized void close() {
        if (link.isClosed()) {
            return;
        }
        flushAll();
        link.close();
        try {
            Runtime.getRuntime().removeShutdownHook(flushAtExit);
        } catch (IllegalStateException exiting) {
            // The hook has run or is running, and does no harm.
        }
    }
}
