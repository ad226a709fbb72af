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
import java.util.concurrent.atomic.AtomicInteger;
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
 * with the store's. A swap whose answer was lost does no harm, since the join counts nothing twice. A store that only
 * refuses writes is still read before the steps run.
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

    /** The callers that are about to tell the watchers of their own change. A quick store must not do it for them. */
    private final AtomicInteger callersTelling = new AtomicInteger();

    final CatchUp catchUp;

    SharedState(String app, Clock clock, StoreLink link) {
        this.app = app;
        this.link = link;
        this.local = new LocalCopy(clock);
        this.replica = new Replica(local, instance, link.log);
        this.catchUp = new CatchUp(app, this, link);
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
            callersTelling.incrementAndGet();
        }
        try {
            startIfIdle();
            local.tellWatchers();
        } finally {
            callersTelling.decrementAndGet();
            tellWatchersLater();
        }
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
                var _ = trip.whenComplete((done, fault) -> sendBatches());
                return;
            }
        }
    }

    /** Returns null, and is no longer busy, if there is nothing to do. */
    private @Nullable CompletableFuture<?> sendBatch() {
        Batch batch = new Batch(local);
        Map<Key, RowStore.Write> writes = new HashMap<>();
        boolean writable = link.isWritable();
        boolean readable = link.isReadable();
        synchronized (local) {
            if (waiting.isEmpty() && !(writable && replica.hasUnsent())) {
                busy = false;
                return null;
            }
            while (!waiting.isEmpty() && !batch.isFull()) {
                batch.add(waiting.remove());
            }
            if (writable) {
                replica.someUnsent(Batch.FULL).forEach(batch::include);
            }
            if (writable && !batch.written.isEmpty()) {
                batch.keys.forEach(key -> writes.put(key, partOf(key, batch)));
            }
            busyKeys = batch.keys;
        }
        if (!writes.isEmpty()) {
            return link.swap(app, List.copyOf(writes.values()))
                    .handle((swap, fault) ->
                            finish(() -> fault != null ? goOnLocally(batch) : afterSwap(batch, writes, swap)));
        }
        if (readable && !batch.keys.isEmpty()) {
            return link.load(app, batch.keys.stream().map(RowFormat::keyText).toList())
                    .handle((rows, fault) -> finish(() -> fault != null ? goOnLocally(batch) : runAgain(batch, rows)));
        }
        return completedFuture(finish(() -> goOnLocally(batch)));
    }

    private RowStore.Write partOf(Key key, Batch batch) {
        return batch.written.containsKey(key)
                ? replica.write(key, batch.written.get(key))
                : RowStore.Write.check(RowFormat.keyText(key), replica.version(key));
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

    private List<Batch.Step<?>> afterSwap(Batch sent, Map<Key, RowStore.Write> writes, RowStore.Swap swap) {
        if (!swap.written()) {
            return runAgain(sent, swap.current());
        }
        sent.written.forEach((key, entry) ->
                replica.confirm(key, requireNonNull(writes.get(key)).version(), entry));
        return sent.steps;
    }

    /** Runs the steps on the rows as the store has them. Unless they now only read those, they need another trip. */
    private List<Batch.Step<?>> runAgain(Batch sent, List<RowStore.Row> current) {
        Map<String, RowStore.Row> rows = new HashMap<>();
        current.forEach(row -> rows.put(row.key(), row));
        sent.keys.forEach(key -> replica.adopt(key, rows.get(RowFormat.keyText(key))));
        if (!link.isWritable()) {
            return goOnLocally(sent);
        }
        Batch again = new Batch(local);
        for (int i = 0; i < sent.steps.size() && again.written.isEmpty(); i++) {
            again.add(sent.steps.get(i));
        }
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
        if (callersTelling.get() == 0 && local.hasUntold()) {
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

    boolean hasUnsent() {
        synchronized (local) {
            return replica.hasUnsent();
        }
    }

    /** Completes when the store has all that was changed so far, or has failed. */
    CompletableFuture<Boolean> flush() {
        return run(draft -> true)
                .thenCompose(done -> hasUnsent() && link.isWritable() ? flush() : completedFuture(true));
    }
}
