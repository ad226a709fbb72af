package dev.respite.internal.sync;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one app in this process's heap. They leave when they expire, never for size. Reading takes no lock.
 * Whoever writes holds this object's lock, and calls {@link #tellWatchers} once it has let go.
 */
public final class LocalCopy {
    private static final Executor EACH_SECOND = CompletableFuture.delayedExecutor(1_000, MILLISECONDS);

    private record BlockChange(
            Key key, @Nullable Hold before, @Nullable Hold after) {}

    private final Clock clock;
    private final List<Watcher> watchers = new CopyOnWriteArrayList<>();
    private final Queue<BlockChange> untold = new ConcurrentLinkedQueue<>();

    /** The scopes whose block ends by each whole second. Listeners should not have to wait for a sweep. */
    private final NavigableMap<Long, List<Key>> endings = new TreeMap<>();

    private boolean timerSet;

    /** Null while there are none, which spares an idle guard the tables. */
    private volatile @Nullable EntryTable entries;

    /** When the last sweep for expired entries was, and how many entries it left. */
    private long sweptAt;

    private int leftBySweep;

    LocalCopy(Clock clock) {
        this.clock = clock;
    }

    long now() {
        return clock.millis();
    }

    /** Whether there is no entry. */
    public boolean isEmpty() {
        return entries == null;
    }

    /** Holds and counts know their own ends, so a state that has only those is given even if it has expired. */
    public @Nullable Entry get(Key key) {
        EntryTable table = entries;
        Entry entry = table == null ? null : table.get(key);
        if (entry == null || (entry instanceof ScopeState state && state.line().isEmpty())) {
            return entry;
        }
        if (entry.expiresAt() <= now()) {
            return null;
        }
        return entry instanceof PackedTurn packed ? packed.unpack() : entry;
    }

    public @Nullable ScopeState state(Key key) {
        return get(key) instanceof ScopeState state ? state : null;
    }

    /** A view of every scope's state. */
    public Stream<ScopeState> states() {
        EntryTable table = entries;
        long now = now();
        return table == null
                ? Stream.empty()
                : table.entries()
                        .filter(entry -> entry instanceof ScopeState && now < entry.expiresAt())
                        .map(ScopeState.class::cast);
    }

    /** Sets an entry, or with null removes it. */
    void put(Key key, @Nullable Entry entry) {
        EntryTable table = entries;
        if (table == null) {
            entries = table = new EntryTable();
        }
        Entry before =
                entry == null || entry.expiresAt() == 0 ? table.remove(key) : table.put(key, PackedTurn.pack(entry));
        Hold shown = shown(entry);
        if (!Objects.equals(shown(before), shown)) {
            untold.add(new BlockChange(key, shown(before), shown));
            if (shown != null) {
                endings.computeIfAbsent((shown.forgetAt() + 999) / 1000 * 1000, second -> new ArrayList<>(1))
                        .add(key);
            }
        }
        if (table.size() == 0) {
            entries = null;
            endings.clear();
        }
        if (!timerSet) {
            timerSet = true;
            setTimer(new WeakReference<>(this));
        }
    }

    static @Nullable Hold shown(@Nullable Entry entry) {
        return entry instanceof ScopeState state ? state.shown() : null;
    }

    /**
     * Drops every entry that has expired. A sweep looks at them all, so it is due only after a millisecond for each, or
     * once there are half as many again. Calls go on meanwhile.
     */
    private void sweepIfDue(long now) {
        EntryTable table = entries;
        synchronized (this) {
            if (table == null || (Math.abs(now - sweptAt) < table.size() && table.size() < leftBySweep * 3L / 2)) {
                return;
            }
        }
        table.forEach((key, entry) -> {
            if (entry.expiresAt() <= now) {
                removeIfUnchanged(table, key, entry);
            }
        });
        synchronized (this) {
            sweptAt = now;
            leftBySweep = table.size();
        }
    }

    private synchronized void removeIfUnchanged(EntryTable table, Key key, Entry expired) {
        if (expired.equals(table.get(key))) {
            put(key, null);
        }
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
        long now = now();
        evictExpired(now);
        sweepIfDue(now);
        synchronized (this) {
            timerSet = !isEmpty();
            if (timerSet) {
                setTimer(reference);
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
}
