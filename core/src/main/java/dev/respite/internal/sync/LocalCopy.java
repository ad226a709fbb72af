package dev.respite.internal.sync;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.respite.internal.state.Entry;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.PackedTurn;
import dev.respite.internal.state.ScopeState;
import java.lang.ref.WeakReference;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one app in this process's heap. They leave when they expire, never for size. Reading takes no lock.
 * Whoever writes holds this object's lock, and calls {@link #tellWatchers} once it has let go.
 */
public final class LocalCopy {
    @SuppressWarnings("UnnecessaryMethodReference") // Given the pool itself, two cores get a new thread for each task.
    private static final Executor EACH_SECOND =
            CompletableFuture.delayedExecutor(1_000, MILLISECONDS, ForkJoinPool.commonPool()::execute);

    private record BlockChange(
            Key key, @Nullable Hold before, @Nullable Hold after) {}

    private final Clock clock;
    private final List<Watcher> watchers = new CopyOnWriteArrayList<>();
    private final Queue<BlockChange> untold = new ConcurrentLinkedQueue<>();

    /** The scopes whose block ends by each whole second. The cache would not tell, since an entry may stay for its counts. */
    private final NavigableMap<Long, List<Key>> endings = new TreeMap<>();

    private boolean timerSet;

    /** Null while there are none, which spares an idle guard the cache's tables. */
    private volatile @Nullable Cache<Key, Entry> entries;

    LocalCopy(Clock clock) {
        this.clock = clock;
    }

    long now() {
        return clock.millis();
    }

    public boolean isEmpty() {
        Cache<Key, Entry> cache = entries;
        return cache == null || cache.estimatedSize() == 0;
    }

    public @Nullable Entry get(Key key) {
        Cache<Key, Entry> cache = entries;
        Entry entry = cache == null ? null : cache.policy().getIfPresentQuietly(key);
        return entry instanceof PackedTurn packed ? packed.unpack() : entry;
    }

    public @Nullable ScopeState state(Key key) {
        return get(key) instanceof ScopeState state ? state : null;
    }

    /** A view of every scope's state. */
    public Stream<ScopeState> states() {
        Cache<Key, Entry> cache = entries;
        return cache == null
                ? Stream.empty()
                : cache.asMap().values().stream()
                        .filter(ScopeState.class::isInstance)
                        .map(ScopeState.class::cast);
    }

    /** Sets an entry, or with null removes it. */
    void put(Key key, @Nullable Entry entry) {
        Cache<Key, Entry> cache = entries;
        if (cache == null) {
            entries = cache = newCache();
        }
        Entry before = entry == null || entry.expiresAt() == 0
                ? cache.asMap().remove(key)
                : cache.asMap().put(key, PackedTurn.pack(entry));
        Hold shown = shown(entry);
        if (!Objects.equals(shown(before), shown)) {
            untold.add(new BlockChange(key, shown(before), shown));
            if (shown != null) {
                endings.computeIfAbsent((shown.forgetAt() + 999) / 1000 * 1000, second -> new ArrayList<>(1))
                        .add(key);
            }
        }
        if (!timerSet) {
            timerSet = true;
            setTimer(new WeakReference<>(this));
        }
    }

    static @Nullable Hold shown(@Nullable Entry entry) {
        return entry instanceof ScopeState state ? state.shown() : null;
    }

    private Cache<Key, Entry> newCache() {
        return Caffeine.newBuilder()
                .ticker(() -> MILLISECONDS.toNanos(now()))
                .executor(Runnable::run)
                .expireAfter(new UntilItExpires())
                .<Key, Entry>evictionListener((key, entry, cause) -> {
                    if (key != null && shown(entry) != null) {
                        untold.add(new BlockChange(key, shown(entry), null));
                    }
                })
                .build();
    }

    /** Drops the blocks that have ended, and tells the watchers. */
    public void evictExpired(long now) {
        synchronized (this) {
            while (!endings.isEmpty() && endings.firstKey() <= now) {
                for (Key key : endings.pollFirstEntry().getValue()) {
                    ScopeState state = state(key);
                    put(key, state == null ? null : state.withoutEnded(now));
                }
            }
        }
        tellWatchers();
    }

    /** The reference is weak, so that a guard that is dropped without being closed is freed all the same. */
    private static void setTimer(WeakReference<LocalCopy> reference) {
        EACH_SECOND.execute(() -> {
            LocalCopy copy = reference.get();
            if (copy != null) {
                copy.onTimer(reference);
            }
        });
    }

    private void onTimer(WeakReference<LocalCopy> reference) {
        evictExpired(now());
        synchronized (this) {
            Cache<Key, Entry> cache = entries;
            if (cache != null) {
                cache.cleanUp();
            }
            timerSet = !isEmpty();
            if (timerSet) {
                setTimer(reference);
            } else {
                entries = null;
                endings.clear();
            }
        }
        tellWatchers();
    }

    public void watch(Watcher watcher) {
        watchers.add(watcher);
    }

    public void unwatch(Watcher watcher) {
        watchers.remove(watcher);
    }

    boolean hasUntold() {
        return !untold.isEmpty();
    }

    void tellWatchers() {
        for (BlockChange change = untold.poll(); change != null; change = untold.poll()) {
            for (Watcher watcher : watchers) {
                watcher.blockChanged(change.key, change.before, change.after);
            }
        }
    }

    /** Each entry says for itself when it expires. */
    private static final class UntilItExpires implements Expiry<Key, Entry> {
        @Override
        public long expireAfterCreate(Key key, Entry entry, long nowNanos) {
            return Math.max(0, MILLISECONDS.toNanos(entry.expiresAt()) - nowNanos);
        }

        @Override
        public long expireAfterUpdate(Key key, Entry entry, long nowNanos, long leftNanos) {
            return expireAfterCreate(key, entry, nowNanos);
        }

        @Override
        public long expireAfterRead(Key key, Entry entry, long nowNanos, long leftNanos) {
            return leftNanos;
        }
    }
}
