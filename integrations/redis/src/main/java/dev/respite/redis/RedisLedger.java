package dev.respite.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.respite.internal.rules.CountType;
import dev.respite.limit.Charge;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Hold;
import dev.respite.limit.Ledger;
import dev.respite.limit.MemoryLedger;
import dev.respite.platform.Scope;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One app's ledger on Redis. A {@link MemoryLedger} answers every read of a hold, tells the watchers, and takes over
 * the counts when Redis is away. Usage percentages stay in it alone, since each reply states the shared figure.
 */
final class RedisLedger implements Ledger {
    private static final long SWEEP_MILLIS = 10_000;

    private final String instance = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    private final Writes writes = new Writes();
    private final Keys keys;
    private final Clock clock;
    private final Runnable beatNow;
    private final MemoryLedger local;
    private final SharedHolds holds;
    private final SharedCounts counts;
    private @Nullable Attachment attachment;
    private volatile long sweptAt;
    private volatile boolean closed;

    RedisLedger(Keys keys, Clock clock, Executor listeners, Runnable beatNow) {
        this.keys = keys;
        this.clock = clock;
        this.beatNow = beatNow;
        local = new MemoryLedger(clock);
        holds = new SharedHolds(keys, clock, local, writes, listeners);
        counts = new SharedCounts(keys, instance, local, writes);
        SharedHolds.rehearse(keys, clock);
    }

    /** Catches up with Redis on a new session, and beats on a known one. It blocks, and throws on any fault. */
    synchronized void maintain(Session session) {
        if (!session.isOpen()) {
            return;
        }
        if (attachment != null && attachment.session.equals(session)) {
            attachment.beat();
            counts.restoreAll(attachment, clock);
            return;
        }
        Attachment fresh = new Attachment(session, keys, instance, clock);
        fresh.subscribe(holds::learn, beatNow);
        counts.attach(fresh, clock.millis());
        counts.restoreAll(fresh, clock);
        holds.load(fresh);
        attachment = fresh;
    }

    /** Now and then, drops what is kept for Redis and has expired. */
    void sweep() {
        long now = clock.millis();
        if (Math.abs(now - sweptAt) >= SWEEP_MILLIS) {
            sweptAt = now;
            holds.sweep(now);
            counts.sweep(now);
        }
    }

    /** Leaves the sweeping to the callers. Completes when Redis has answered the writes made so far. */
    CompletableFuture<?> close() {
        closed = true;
        return writes.ended();
    }

    @Override
    public void merge(Hold hold, long now) {
        holds.change(hold.scope(), now, entry -> entry.merge(hold, now));
    }

    @Override
    public void release(Scope scope, long now) {
        holds.change(scope, now, entry -> entry.release(now));
    }

    @Override
    public CompletableFuture<Boolean> lease(Hold lapsed, long now) {
        return holds.lease(lapsed, now);
    }

    @Override
    public void clear(Hold leased, long now) {
        holds.change(leased.scope(), now, entry -> entry.clear(leased, now));
    }

    @Override
    public void pass(Hold leased, long now) {
        holds.change(leased.scope(), now, entry -> entry.pass(leased, now));
    }

    @Override
    public CompletableFuture<Optional<Shortfall>> take(List<Charge> charges, Mode mode, long now) {
        List<Charge> shared = charges.stream().filter(RedisLedger::isShared).toList();
        if (shared.isEmpty()) {
            return local.take(charges, mode, now);
        }
        if (shared.size() == charges.size()) {
            return counts.take(charges, mode, now);
        }
        List<Charge> own = charges.stream().filter(charge -> !isShared(charge)).toList();
        Optional<Shortfall> before = mode == Mode.FORCE
                ? Optional.empty()
                : local.take(own, Mode.PEEK, now).join();
        return counts.take(shared, before.isPresent() ? Mode.PEEK : mode, now).thenApply(answer -> {
            if (answer.isPresent() || before.isPresent() || mode == Mode.PEEK) {
                return SharedCounts.later(placed(answer, shared, charges), placed(before, own, charges))
                        .map(found -> mode == Mode.TAKE ? local.queued(found, charges, now) : found);
            }
            // Another call may have taken the last of the usage during the round trip.
            Optional<Shortfall> after = local.take(own, mode, now).join();
            if (after.isPresent()) {
                counts.settle(
                        shared.stream()
                                .map(charge -> new Receipt(charge, true, now, Outcome.NOT_SENT, null))
                                .toList(),
                        now);
            }
            return placed(after, own, charges);
        });
    }

    /** A shortfall among some of a call's charges, by its place among all of them. */
    private static Optional<Shortfall> placed(Optional<Shortfall> shortfall, List<Charge> some, List<Charge> all) {
        return shortfall.map(
                found -> new Shortfall(all.indexOf(some.get(found.index())), found.until(), found.awaitsReply()));
    }

    @Override
    public void settle(List<Receipt> receipts, long now) {
        local.settle(
                receipts.stream().filter(receipt -> !isShared(receipt.charge())).toList(), now);
        List<Receipt> shared =
                receipts.stream().filter(receipt -> isShared(receipt.charge())).toList();
        if (!shared.isEmpty()) {
            counts.settle(shared, now);
        }
    }

    @Override
    public CompletableFuture<List<Level>> read(List<Charge> charges, long now) {
        // In batches and one after another, so that a look at every budget keeps no call waiting.
        List<Level> levels = new ArrayList<>(local.read(charges, now).join());
        int[] shared = IntStream.range(0, charges.size())
                .filter(i -> isShared(charges.get(i)))
                .toArray();
        CompletableFuture<?> done = completedFuture(null);
        for (int from = 0; from < shared.length; from += SharedCounts.BATCH) {
            int[] places = Arrays.copyOfRange(shared, from, Math.min(from + SharedCounts.BATCH, shared.length));
            List<Charge> batch = Arrays.stream(places).mapToObj(charges::get).toList();
            done = done.thenCompose(previous -> counts.read(batch, now)).thenAccept(read -> {
                for (int i = 0; i < places.length; i++) {
                    levels.set(places[i], read.get(i));
                }
            });
        }
        return done.thenApply(last -> levels);
    }

    private static boolean isShared(Charge charge) {
        return charge.type() != CountType.USAGE;
    }

    @Override
    public boolean isClear(String account) {
        return local.isClear(account);
    }

    @Override
    public @Nullable Hold hold(@Nullable String account, String bucket) {
        return local.hold(account, bucket);
    }

    @Override
    public Collection<Hold> holds() {
        return local.holds();
    }

    @Override
    public boolean hasCounter(@Nullable String account, String counter) {
        return local.hasCounter(account, counter);
    }

    @Override
    public long reportedLimit(Scope counter) {
        return local.reportedLimit(counter);
    }

    @Override
    public Collection<Scope> counters() {
        return local.counters();
    }

    @Override
    public void tidy(long now) {
        local.tidy(now);
        if (closed) {
            sweep();
        }
    }

    @Override
    public void watch(Watcher watcher) {
        local.watch(Notices.deferrable(watcher));
    }
}
