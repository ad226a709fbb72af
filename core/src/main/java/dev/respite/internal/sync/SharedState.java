package dev.respite.internal.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ScopeState;
import dev.respite.spi.RowStore;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An app's state on a shared store.
 *
 * <p>One request is out at a time, and the steps that arrive meanwhile share the next. They run on the local copy,
 * and their changes go to the store by compare-and-swap. If another instance was quicker, the answer brings its rows,
 * and the steps run again on those.
 *
 * <p>If the store does not answer, the steps run on the local copy for good. When it is back, each such entry is joined
 * with the store's. A swap whose answer was lost does no harm, since the join counts nothing twice.
 */
final class SharedState implements AppState {
    private final String app;
    private final StoreLink link;
    private final LocalCopy local;
    private final long instance = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);

    // Guarded by the local copy's lock.
    private final Replica replica;
    private final Deque<Batch.Step<?>> waiting = new ArrayDeque<>(1);
    private Set<Key> busyKeys = Set.of();
    private boolean busy;

    SharedState(String app, Clock clock, StoreLink link) {
        this.app = app;
        this.link = link;
        this.local = new LocalCopy(clock);
        this.replica = new Replica(local, instance, link.log);
    }

    @Override
    public LocalCopy local() {
        return local;
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public long instance() {
        return instance;
    }

    @Override
    public <R extends @Nullable Object> CompletableFuture<R> run(Function<Draft, R> action) {
        Batch.Step<R> step = new Batch.Step<>(action);
        synchronized (local) {
            waiting.add(step);
        }
        startIfIdle();
        return step.result;
    }

    @Override
    public void changeBlock(Key key, UnaryOperator<ScopeState> edit) {
        synchronized (local) {
            ScopeState before = requireNonNullElse(local.state(key), ScopeState.empty(key));
            ScopeState after = edit.apply(before);
            if (after.equals(before)) {
                return;
            }
            local.put(key, after);
            replica.markUnsent(key);
        }
        startIfIdle();
        local.tellWatchers();
    }

    private void startIfIdle() {
        synchronized (local) {
            if (busy) {
                return;
            }
            busy = true;
        }
        sendBatches();
    }

    /** Goes on until nothing is left, or until it must wait for the store. A loop, since a store may answer at once. */
    private void sendBatches() {
        for (CompletableFuture<?> trip = sendBatch(); trip != null; trip = sendBatch()) {
            if (!trip.isDone()) {
                var unused = trip.whenComplete((done, fault) -> sendBatches());
                return;
            }
        }
    }

    /** Returns null, and is no longer busy, if there is nothing to do. */
    private @Nullable CompletableFuture<?> sendBatch() {
        Batch batch = new Batch(local);
        Map<Key, RowStore.Write> writes = new HashMap<>();
        boolean reachable = link.isReachable();
        synchronized (local) {
            if (waiting.isEmpty() && !(reachable && replica.hasUnsent())) {
                busy = false;
                return null;
            }
            while (!waiting.isEmpty() && !batch.isFull()) {
                batch.add(waiting.remove());
            }
            if (reachable) {
                replica.someUnsent(Batch.FULL).forEach(batch::include);
                batch.keys.forEach(key -> writes.put(key, partOf(key, batch)));
                busyKeys = batch.keys;
            }
        }
        if (!reachable || writes.isEmpty()) {
            return completedFuture(finish(() -> goOnLocally(batch)));
        }
        return request(batch, writes)
                .handle((swap, fault) ->
                        finish(() -> fault != null ? goOnLocally(batch) : accept(batch, writes, swap)));
    }

    private RowStore.Write partOf(Key key, Batch batch) {
        return batch.written.containsKey(key)
                ? replica.write(key, batch.written.get(key))
                : RowStore.Write.check(RowFormat.keyText(key), replica.version(key));
    }

    /** Steps that write nothing only need to see the current rows, which is what a conflict brings. */
    private CompletableFuture<RowStore.Swap> request(Batch batch, Map<Key, RowStore.Write> writes) {
        List<RowStore.Write> parts = List.copyOf(writes.values());
        return batch.written.isEmpty()
                ? link.askForCaller(rows -> rows.load(
                                app, parts.stream().map(RowStore.Write::key).toList())
                        .thenApply(RowStore.Swap::conflict))
                : link.askForCaller(rows -> rows.swap(app, parts));
    }

    /** Runs the end of a batch under the lock, and then hands out the results of the steps that it gives. */
    private boolean finish(Supplier<List<Batch.Step<?>>> end) {
        List<Batch.Step<?>> done;
        synchronized (local) {
            busyKeys = Set.of();
            done = end.get();
        }
        done.forEach(Batch.Step::complete);
        tellWatchersLater();
        return true;
    }

    private List<Batch.Step<?>> goOnLocally(Batch sent) {
        Batch again = Batch.of(local, sent.steps);
        again.written.forEach(replica::putDiverged);
        return again.steps;
    }

    private List<Batch.Step<?>> accept(Batch sent, Map<Key, RowStore.Write> writes, RowStore.Swap swap) {
        if (swap.written()) {
            sent.written.forEach((key, entry) ->
                    replica.confirm(key, requireNonNull(writes.get(key)).version(), entry));
            return sent.steps;
        }
        Map<String, RowStore.Row> rows = new HashMap<>();
        swap.current().forEach(row -> rows.put(row.key(), row));
        writes.forEach((key, write) -> replica.adopt(key, rows.get(write.key())));

        Batch again = Batch.of(local, sent.steps);
        if (again.written.isEmpty() && sent.keys.containsAll(again.keys)) {
            return again.steps;
        }
        for (int i = sent.steps.size() - 1; i >= 0; i--) {
            waiting.addFirst(sent.steps.get(i));
        }
        return List.of();
    }

    /** A slow listener must not delay the store's own threads. */
    private void tellWatchersLater() {
        if (local.hasUntold()) {
            link.listeners.execute(local::tellWatchers);
        }
    }

    /** Takes in rows that the store has told of unasked. */
    void overhear(List<RowStore.Row> rows) {
        synchronized (local) {
            rows.forEach(row -> replica.overhear(row, busyKeys));
        }
        tellWatchersLater();
        startIfIdle();
    }

    /** Loads every block from the store, and then gives it whatever it lacks. */
    CompletableFuture<?> catchUp() {
        List<Key> known = local.states().map(ScopeState::key).toList();
        CompletableFuture<?> done = loadBlocks(null);
        // One part at a time, so that calls get their turn in between.
        for (int from = 0; from < known.size(); from += Batch.FULL) {
            List<Key> part = known.subList(from, Math.min(from + Batch.FULL, known.size()));
            done = done.thenCompose(
                    before -> run(draft -> part.stream().map(draft::state).toList()));
        }
        return done.thenCompose(before -> flush());
    }

    private CompletableFuture<Boolean> loadBlocks(@Nullable String cursor) {
        return link.askPatiently(rows -> rows.listed(app, cursor))
                .thenComposeAsync(
                        page -> {
                            overhear(page.rows());
                            return page.next() == null ? completedFuture(true) : loadBlocks(page.next());
                        },
                        link.background);
    }

    /** Completes when the store has all that was changed so far, or has failed. */
    CompletableFuture<Boolean> flush() {
        return run(draft -> true).thenCompose(done -> {
            synchronized (local) {
                if (!replica.hasUnsent() || !link.isReachable()) {
                    return completedFuture(true);
                }
            }
            return flush();
        });
    }
}
