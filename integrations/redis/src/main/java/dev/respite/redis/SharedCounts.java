package dev.respite.redis;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;

import dev.respite.internal.rules.CountType;
import dev.respite.limit.Charge;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Hold;
import dev.respite.limit.Ledger.Level;
import dev.respite.limit.Ledger.Mode;
import dev.respite.limit.Ledger.Shortfall;
import dev.respite.limit.MemoryLedger;
import dev.respite.platform.Scope;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One app's sliding, daily and reported counts. Redis decides, and the local ledger follows so that it can take over.
 *
 * <p>Steps are sent under this object's lock, which keeps them in step with the tallies. Sending does not block, and
 * Lettuce's event loop never takes the lock.
 */
final class SharedCounts {
    /** The most counts in one script call, which keeps Redis from all else while it runs. */
    static final int BATCH = 200;

    private static final Logger LOG = LoggerFactory.getLogger(RedisStore.class);

    private final Map<Scope, Tally> tallies = new HashMap<>();

    /** The counts of which Redis may lack this instance's share. */
    private final Set<Scope> toRestore = new LinkedHashSet<>();

    private final Keys keys;
    private final String instance;
    private final MemoryLedger local;
    private final Writes writes;
    private @Nullable Attachment attachment;
    private long steps;

    SharedCounts(Keys keys, String instance, MemoryLedger local, Writes writes) {
        this.keys = keys;
        this.instance = instance;
        this.local = local;
        this.writes = writes;
    }

    /** If Redis does not answer, the local counts do. */
    synchronized CompletableFuture<Optional<Shortfall>> take(List<Charge> charges, Mode mode, long now) {
        Attachment to = reachable();
        if (to == null) {
            return completedFuture(takeLocally(charges, mode, now));
        }
        return ask(to, mode.name(), charges, now, states -> {
                    Optional<Shortfall> shortfall = Optional.empty();
                    for (int i = 0; i < states.size(); i++) {
                        shortfall = later(shortfall, states.get(i).shortfall(i, now));
                    }
                    if (shortfall.isEmpty() && mode != Mode.PEEK) {
                        local.take(charges, Mode.FORCE, now).join();
                        charges.forEach(charge -> tally(charge).took(charge, now, true));
                    }
                    return shortfall;
                })
                .exceptionally(fault -> takeLocally(charges, mode, now));
    }

    /** The later of two shortfalls; of two that end together, that of the earlier charge. */
    static Optional<Shortfall> later(Optional<Shortfall> one, Optional<Shortfall> other) {
        return Stream.concat(one.stream(), other.stream())
                .min(comparingLong(Shortfall::until).reversed().thenComparingInt(Shortfall::index));
    }

    private synchronized Optional<Shortfall> takeLocally(List<Charge> charges, Mode mode, long now) {
        adopt(charges, now);
        Optional<Shortfall> shortfall = local.take(charges, mode, now).join();
        if (shortfall.isEmpty() && mode != Mode.PEEK) {
            for (Charge charge : charges) {
                tally(charge).took(charge, now, false);
                toRestore.add(charge.counter());
            }
        }
        return shortfall;
    }

    synchronized void settle(List<Receipt> receipts, long now) {
        Attachment to = reachable();
        if (to != null) {
            var unused = restore(
                    to,
                    receipts.stream().map(receipt -> receipt.charge().counter()).toList(),
                    now);
            List<Item> items =
                    receipts.stream().map(receipt -> Item.of(receipt, now)).toList();
            writes.add(send(to, "SETTLE", to.session.patience, items, now, states -> states));
        }
        local.settle(receipts, now);
        receipts.forEach(receipt -> tally(receipt.charge()).settled(receipt, now, to != null));
    }

    synchronized CompletableFuture<List<Level>> read(List<Charge> charges, long now) {
        Attachment to = reachable();
        if (to == null) {
            return completedFuture(readLocally(charges, now));
        }
        return ask(
                        to,
                        "READ",
                        charges,
                        now,
                        states -> IntStream.range(0, states.size())
                                .mapToObj(i -> states.get(i).level(charges.get(i)))
                                .toList())
                .exceptionally(fault -> readLocally(charges, now));
    }

    private synchronized List<Level> readLocally(List<Charge> charges, long now) {
        adopt(charges, now);
        return local.read(charges, now).join();
    }

    private void adopt(List<Charge> charges, long now) {
        for (Charge charge : charges) {
            Tally tally = tallies.get(charge.counter());
            if (tally != null) {
                tally.adopt(local, now);
            }
        }
    }

    /** Starts to count in a Redis that may have missed or lost anything. It blocks. */
    void attach(Attachment to, long now) {
        CompletableFuture<?> compiled;
        synchronized (this) {
            compiled = send(to, "READ", to.session.patience, List.of(), now, states -> states);
        }
        compiled.join();
        synchronized (this) {
            toRestore.addAll(tallies.keySet());
            attachment = to;
        }
    }

    /** Restores the counts that no call has restored yet. It blocks. */
    void restoreAll(Attachment to, Clock clock) {
        while (true) {
            CompletableFuture<?> batch;
            synchronized (this) {
                if (toRestore.isEmpty() || !to.session.isOpen()) {
                    return;
                }
                batch = restore(to, toRestore.stream().limit(BATCH).toList(), clock.millis());
            }
            batch.join();
        }
    }

    synchronized void sweep(long now) {
        tallies.values().removeIf(tally -> tally.expiresAt() <= now);
        toRestore.retainAll(tallies.keySet());
    }

    private CompletableFuture<?> restore(Attachment to, List<Scope> counters, long now) {
        List<Item> items = new ArrayList<>();
        for (Scope counter : counters) {
            Tally tally = toRestore.remove(counter) ? tallies.get(counter) : null;
            if (tally != null && tally.expiresAt() > now) {
                items.add(tally.restoration(local, now));
            }
        }
        return items.isEmpty()
                ? completedFuture(null)
                : send(to, "RESTORE", to.session.patience, items, now, states -> states);
    }

    /** Any restoration travels just ahead of the question, so the caller still waits for one round trip. */
    private <T> CompletableFuture<T> ask(
            Attachment to, String step, List<Charge> charges, long now, Function<List<CountState>, T> answer) {
        var unused = restore(to, charges.stream().map(Charge::counter).toList(), now);
        return send(to, step, to.session.timeout, charges.stream().map(Item::of).toList(), now, answer);
    }

    /** The answer is made under the lock. */
    private <T> CompletableFuture<T> send(
            Attachment to,
            String step,
            Duration limit,
            List<Item> items,
            long now,
            Function<List<CountState>, T> answer) {
        List<String> names = new ArrayList<>(List.of(keys.holds(), keys.instances()));
        items.forEach(item -> names.addAll(List.of(keys.count(item.charge()), keys.log(item.charge()))));
        String json = items.stream().map(Item::json).collect(joining(",", "[", "]"));
        long number = ++steps;
        return to.<List<Long>>run(Script.COUNT, limit, now, names, List.of(step, instance, Hold.LEASE, json))
                .thenApply(reply -> {
                    List<CountState> states = reply.stream().map(CountState::of).toList();
                    synchronized (this) {
                        for (int i = 0; i < items.size(); i++) {
                            saw(items.get(i).charge(), states.get(i), number, now);
                        }
                        return answer.apply(states);
                    }
                });
    }

    private void saw(Charge charge, CountState state, long step, long now) {
        if (state.wasUnreadable()) {
            LOG.warn("Started {} afresh, since it could not be read", keys.count(charge));
            toRestore.add(charge.counter());
        } else if (state.used() > 0 || tallies.containsKey(charge.counter())) {
            Tally tally = tally(charge);
            // Around midnight, the reply and the tally may be of different days.
            if (charge.type() != CountType.DAILY || state.resetAt() == tally.charge.resetAt()) {
                tally.saw(state, step, now);
            }
        }
    }

    private Tally tally(Charge charge) {
        Tally tally = tallies.get(charge.counter());
        if (tally == null || charge.resetAt() > tally.charge.resetAt()) {
            tally = Tally.of(charge);
            tallies.put(charge.counter(), tally);
        }
        return tally;
    }

    private @Nullable Attachment reachable() {
        return attachment != null && attachment.session.isOpen() ? attachment : null;
    }
}
