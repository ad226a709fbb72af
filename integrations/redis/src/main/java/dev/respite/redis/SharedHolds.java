package dev.respite.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.respite.limit.Hold;
import dev.respite.limit.MemoryLedger;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import io.lettuce.core.MapScanCursor;
import io.lettuce.core.ScanCursor;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One app's holds, of which every instance has a whole copy. A change is made here first, and then in Redis by
 * compare-and-set; if Redis had something else, the two are joined and the write is tried again. No write is queued for
 * an outage, since {@link #load} finds whatever Redis lacks.
 */
final class SharedHolds {
    private static final Logger LOG = LoggerFactory.getLogger(RedisStore.class);
    private static final int BATCH = 500;

    /** A write that takes effect if Redis has the expected text. */
    private record Swap(String expected, Entry entry) {}

    private final Map<Scope, Entry> entries = new ConcurrentHashMap<>();
    private final Keys keys;
    private final Clock clock;
    private final MemoryLedger local;
    private final Writes writes;
    private final Executor listeners;
    private volatile @Nullable Attachment attachment;

    SharedHolds(Keys keys, Clock clock, MemoryLedger local, Writes writes, Executor listeners) {
        this.keys = keys;
        this.clock = clock;
        this.local = local;
        this.writes = writes;
        this.listeners = listeners;
    }

    /**
     * Writes and reads a made-up hold in a copy that nobody uses. Blocks are rare, so the JVM would otherwise link
     * this code at both ends while the first real one is on its way, and delay it by 100 ms or more.
     */
    static void rehearse(Keys keys, Clock clock) {
        long now = clock.millis();
        Scope scope = Scope.account("rehearsal");
        Hold hold = new Hold(scope, Kind.STOP, "rehearsal", Basis.GUESS, now + 1_000, 0, now + 2_000, 0);
        SharedHolds copy = new SharedHolds(keys, clock, new MemoryLedger(clock), new Writes(), Runnable::run);
        copy.change(scope, now, entry -> entry.merge(hold, now));
        copy.learn(Keys.field(scope), copy.entry(scope).text());
    }

    /** Returns whether the edit changed anything. */
    boolean change(Scope scope, long now, UnaryOperator<Entry> edit) {
        Swap swap = update(scope, edit);
        List<Runnable> notices = show(scope, now);
        Attachment to = attachment;
        if (swap != null && to != null && to.session.isOpen()) {
            writes.add(write(to, List.of(swap)));
        }
        notices.forEach(Runnable::run);
        return swap != null;
    }

    /** Redis decides, so that there is one probe; without Redis, this instance does. */
    CompletableFuture<Boolean> lease(Hold lapsed, long now) {
        UnaryOperator<Entry> lease = entry -> entry.lease(lapsed, now);
        Attachment to = attachment;
        if (to == null || !to.session.isOpen()) {
            return completedFuture(change(lapsed.scope(), now, lease));
        }
        return lease(to, lapsed, entry(lapsed.scope()).text(), now)
                .exceptionally(fault -> change(lapsed.scope(), now, lease));
    }

    private CompletableFuture<Boolean> lease(Attachment to, Hold lapsed, String expected, long now) {
        Scope scope = lapsed.scope();
        Entry known = entry(scope);
        Entry leased = known.lease(lapsed, now);
        if (leased.equals(known)) {
            return completedFuture(false);
        }
        return swap(to, to.session.timeout, List.of(new Swap(expected, leased))).thenCompose(found -> {
            String stored = found.get(0);
            boolean won = stored.equals(expected);
            learn(won ? leased : read(scope, stored));
            return won ? completedFuture(true) : lease(to, lapsed, stored, now);
        });
    }

    /** Takes in an entry as Redis stores it. It never blocks, so the event loop may call it. */
    @Nullable
    Entry learn(String field, String text) {
        Entry stored;
        try {
            stored = read(Keys.scope(field), text);
        } catch (IllegalArgumentException e) {
            LOG.warn("Skipped an entry of {} whose name cannot be read: {}", keys.holds(), Keys.escape(field));
            return null;
        }
        learn(stored);
        return stored;
    }

    private void learn(Entry stored) {
        long now = clock.millis();
        if (stored.keepUntil() > now) {
            update(stored.scope(), known -> stored.join(known, now));
            show(stored.scope(), now).forEach(listeners::execute);
        }
    }

    private Entry read(Scope scope, String text) {
        try {
            return Entry.parse(scope, text);
        } catch (IllegalArgumentException e) {
            LOG.warn("Skipped an entry of {} that cannot be read: {}", keys.holds(), scope);
            return Entry.blank(scope);
        }
    }

    /** Reads every entry from Redis, and writes back what it lacks. It blocks. */
    void load(Attachment to) {
        // From here on changes are written as they are made, and the earlier ones are in this set.
        attachment = to;
        Set<Scope> lacking = new HashSet<>(entries.keySet());
        // This also has Redis compile the script before a caller waits for it.
        write(to, List.of()).join();
        ScanCursor cursor = ScanCursor.INITIAL;
        while (!cursor.isFinished()) {
            MapScanCursor<String, String> page =
                    to.session.scan(keys.holds(), cursor, BATCH).join();
            page.getMap().forEach((field, text) -> {
                Entry stored = field.equals("epoch") || field.equals("changes") ? null : learn(field, text);
                if (stored != null && stored.equals(entry(stored.scope()))) {
                    lacking.remove(stored.scope());
                }
            });
            cursor = page;
        }
        long now = clock.millis();
        List<Entry> missing = lacking.stream()
                .map(this::entry)
                .filter(entry -> entry.keepUntil() > now)
                .toList();
        for (int from = 0; from < missing.size(); from += BATCH) {
            List<Entry> batch = missing.subList(from, Math.min(from + BATCH, missing.size()));
            write(to, batch.stream().map(entry -> new Swap("", entry)).toList()).join();
        }
    }

    void sweep(long now) {
        entries.values().removeIf(entry -> entry.keepUntil() <= now);
    }

    private CompletableFuture<?> write(Attachment to, List<Swap> swaps) {
        return swap(to, to.session.patience, swaps).thenCompose(found -> {
            List<Swap> again = new ArrayList<>();
            for (int i = 0; i < swaps.size(); i++) {
                if (!found.get(i).equals(swaps.get(i).expected())) {
                    Entry stored = read(swaps.get(i).entry().scope(), found.get(i));
                    learn(stored);
                    long now = clock.millis();
                    Entry joined = stored.join(entry(stored.scope()), now);
                    if (joined.keepUntil() > now && !joined.equals(stored)) {
                        again.add(new Swap(found.get(i), joined));
                    }
                }
            }
            return again.isEmpty() ? completedFuture(null) : write(to, again).thenApply(done -> null);
        });
    }

    private CompletableFuture<List<String>> swap(Attachment to, Duration limit, List<Swap> swaps) {
        List<Object> arguments = new ArrayList<>(List.of(keys.channel()));
        for (Swap swap : swaps) {
            Entry entry = swap.entry();
            arguments.addAll(List.of(Keys.field(entry.scope()), swap.expected(), entry.text(), entry.keepUntil()));
        }
        return to.run(Script.SWAP, limit, clock.millis(), List.of(keys.holds(), keys.expiries()), arguments);
    }

    private Entry entry(Scope scope) {
        Entry entry = entries.get(scope);
        return entry == null ? Entry.blank(scope) : entry;
    }

    /** Edits this instance's copy, and returns the same change for Redis if there was one. */
    private @Nullable Swap update(Scope scope, UnaryOperator<Entry> edit) {
        while (true) {
            Entry known = entries.get(scope);
            Entry before = known == null ? Entry.blank(scope) : known;
            Entry after = edit.apply(before);
            boolean same = after.equals(before);
            if (same
                    || (known == null
                            ? entries.putIfAbsent(scope, after) == null
                            : entries.replace(scope, known, after))) {
                return same ? null : new Swap(before.text(), after);
            }
        }
    }

    /**
     * Lets calls see an entry, and returns the notices for its watchers. It follows even an update that changed nothing,
     * since the thread that came first may not have got here yet; and it looks again in case another overtook it.
     */
    private List<Runnable> show(Scope scope, long now) {
        return Notices.of(() -> {
            Entry shown;
            do {
                shown = entry(scope);
                local.change(scope, now, old -> entry(scope).standing(now));
            } while (!shown.equals(entry(scope)));
        });
    }
}
