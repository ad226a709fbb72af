package dev.respite.limit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.platform.Scope;
import java.lang.ref.WeakReference;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A ledger in the heap: the default, and the local copy that a shared store falls back on.
 *
 * <p>Entries leave only when they expire, never for size. A sweep needs no index, and so no memory: callers run one
 * while the ledger is small or whenever it has doubled, and a timer runs the rest, so an idle ledger empties too.
 */
public final class MemoryLedger implements Ledger {
    private static final int SMALL = 256;

    @SuppressWarnings("UnnecessaryMethodReference") // Given the pool itself, two cores get a new thread for each task.
    private static final Executor POOL = ForkJoinPool.commonPool()::execute;

    private static final CompletableFuture<Optional<Shortfall>> GRANTED =
            CompletableFuture.completedFuture(Optional.empty());

    private final Clock clock;
    private final List<Watcher> watchers = new CopyOnWriteArrayList<>();
    private final Holds holds = new Holds(this::holdChanged);
    private final Counters counters = new Counters(this::expiresAt);
    private final AtomicLong nextExpiry = new AtomicLong(Long.MAX_VALUE);
    private final AtomicBoolean sweeping = new AtomicBoolean();
    private final AtomicBoolean timerSet = new AtomicBoolean();
    private volatile int sizeAfterSweep;

    public MemoryLedger(Clock clock) {
        this.clock = clock;
    }

    @Override
    public boolean isClear(String account) {
        return holds.table.isClear(account) && counters.table.isClear(account);
    }

    private int size() {
        return holds.table.size() + counters.table.size();
    }

    @Override
    public @Nullable Hold hold(@Nullable String account, String bucket) {
        return holds.table.get(account, bucket);
    }

    @Override
    public Collection<Hold> holds() {
        return holds.table.view().values();
    }

    @Override
    public void merge(Hold hold, long now) {
        holds.merge(hold, now);
    }

    /** For a shared store: atomically sets a scope's hold to what a function, which may run twice, makes of it. */
    public void change(Scope scope, long now, Function<@Nullable Hold, @Nullable Hold> edit) {
        holds.change(scope, now, edit);
    }

    @Override
    public void release(Scope scope, long now) {
        holds.release(scope, now);
    }

    @Override
    public CompletableFuture<Boolean> lease(Hold lapsed, long now) {
        return CompletableFuture.completedFuture(holds.lease(lapsed, now));
    }

    @Override
    public void clear(Hold leased, long now) {
        holds.clear(leased, now);
    }

    @Override
    public void pass(Hold leased, long now) {
        holds.pass(leased, now);
    }

    @Override
    public boolean hasCounter(@Nullable String account, String counter) {
        return counters.table.get(account, counter) != null;
    }

    @Override
    public long reportedLimit(Scope counter) {
        return counters.reportedLimit(counter);
    }

    @Override
    public Collection<Scope> counters() {
        return counters.table.view().keySet();
    }

    @Override
    public CompletableFuture<Optional<Shortfall>> take(List<Charge> charges, Mode mode, long now) {
        Shortfall shortfall = counters.take(charges, mode, now);
        return shortfall == null ? GRANTED : CompletableFuture.completedFuture(Optional.of(shortfall));
    }

    /** For a shared store: the shortfall that {@link Mode#TAKE} gives, with the caller's turn, for one it peeked at. */
    public Shortfall queued(Shortfall peeked, List<Charge> charges, long now) {
        return counters.queued(peeked, charges, now);
    }

    @Override
    public void settle(List<Charge.Receipt> receipts, long now) {
        for (int i = 0; i < receipts.size(); i++) {
            counters.settle(receipts.get(i), now);
        }
    }

    @Override
    public CompletableFuture<List<Level>> read(List<Charge> charges, long now) {
        return CompletableFuture.completedFuture(
                charges.stream().map(charge -> counters.level(charge, now)).toList());
    }

    @Override
    public void watch(Watcher watcher) {
        watchers.add(watcher);
    }

    private void holdChanged(@Nullable Hold before, @Nullable Hold after, long now) {
        if (after != null) {
            expiresAt(after.forgetAt());
        }
        for (Watcher watcher : watchers) {
            watcher.holdChanged(before, after, now);
        }
    }

    private void expiresAt(long instant) {
        if (instant < nextExpiry.get()) {
            nextExpiry.accumulateAndGet(instant, Math::min);
        }
        if (!timerSet.get() && timerSet.compareAndSet(false, true)) {
            setTimer(new WeakReference<>(this), size());
        }
    }

    @Override
    public void tidy(long now) {
        if (now >= nextExpiry.get() && (size() <= SMALL || size() >= 2 * sizeAfterSweep)) {
            sweep(now);
        }
    }

    private void sweep(long now) {
        if (now >= nextExpiry.get() && sweeping.compareAndSet(false, true)) {
            try {
                // Reset first, so that an entry added during the sweep still leaves its expiry here.
                nextExpiry.set(Long.MAX_VALUE);
                nextExpiry.accumulateAndGet(Math.min(holds.sweep(now), counters.sweep(now)), Math::min);
                sizeAfterSweep = size();
            } finally {
                sweeping.set(false);
            }
        }
    }

    /** Each second, and less often when sweeps are long. The reference is weak so that a dropped guard is freed. */
    private static void setTimer(WeakReference<MemoryLedger> reference, int size) {
        Executor later = CompletableFuture.delayedExecutor(Math.max(1000, size / 200), MILLISECONDS, POOL);
        later.execute(() -> {
            MemoryLedger ledger = reference.get();
            if (ledger != null) {
                ledger.onTimer();
            }
        });
    }

    private void onTimer() {
        try {
            sweep(clock.millis());
        } finally {
            timerSet.set(false);
            if (size() > 0) {
                expiresAt(Long.MAX_VALUE);
            }
        }
    }
}
