package dev.respite.limit;

import dev.respite.internal.rules.CountType;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Ledger.Level;
import dev.respite.limit.Ledger.Mode;
import dev.respite.limit.Ledger.Shortfall;
import dev.respite.platform.Scope;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The budget counts of one app. An account's counts share a striped lock, which is taken before the app's. */
final class Counters {
    /** How long to tell a caller to wait for replies that are on their way. */
    private static final long SHORT_WAIT = 1_000;

    final Table<Counter> table = new Table<>();

    private final Object appLock = new Object();
    private final Object[] accountLocks = new Object[64];
    private final LongConsumer onNewExpiry;

    Counters(LongConsumer onNewExpiry) {
        this.onNewExpiry = onNewExpiry;
        Arrays.setAll(accountLocks, i -> new Object());
    }

    long reportedLimit(Scope counter) {
        synchronized (lock(counter)) {
            return table.get(counter) instanceof ReportedCounter window ? window.statedLimit() : 0;
        }
    }

    private Object lock(Scope counter) {
        String account = counter.account();
        return account == null ? appLock : accountLocks[account.hashCode() & (accountLocks.length - 1)];
    }

    @Nullable
    Shortfall take(List<Charge> charges, Mode mode, long now) {
        if (mode == Mode.TAKE && charges.size() == 1 && takeWithoutLock(charges.get(0))) {
            return null;
        }
        Object first = appLock;
        boolean app = false;
        for (int i = 0; i < charges.size(); i++) {
            Scope counter = charges.get(i).counter();
            app |= counter.isAppWide();
            first = counter.isAppWide() ? first : lock(counter);
        }
        synchronized (first) {
            synchronized (app ? appLock : first) {
                Shortfall shortfall = mode == Mode.FORCE ? null : shortfall(charges, now);
                for (int i = 0; shortfall == null && mode != Mode.PEEK && i < charges.size(); i++) {
                    spend(charges.get(i), now);
                }
                return shortfall != null && mode == Mode.TAKE ? queued(shortfall, charges, now) : shortfall;
            }
        }
    }

    private boolean takeWithoutLock(Charge charge) {
        return charge.type() == CountType.DAILY
                && table.get(charge.counter()) instanceof DailyCounter daily
                && daily.tryTake(charge);
    }

    private @Nullable Shortfall shortfall(List<Charge> charges, long now) {
        Shortfall latest = null;
        for (int i = 0; i < charges.size(); i++) {
            Counter counter = table.get(charges.get(i).counter());
            long at = counter == null ? Counter.FITS : counter.fitsAt(charges.get(i), now);
            long until = at == Counter.AWAITS_REPLY ? now + SHORT_WAIT : at;
            if (at != Counter.FITS && (latest == null || until > latest.until())) {
                latest = new Shortfall(i, until, at == Counter.AWAITS_REPLY);
            }
        }
        return latest;
    }

    Shortfall queued(Shortfall shortfall, List<Charge> charges, long now) {
        Scope scope = charges.get(shortfall.index()).counter();
        synchronized (lock(scope)) {
            Counter counter = table.get(scope);
            return counter == null || shortfall.awaitsReply()
                    ? shortfall
                    : new Shortfall(shortfall.index(), counter.turn(shortfall.until(), now), false);
        }
    }

    private void spend(Charge charge, long now) {
        Counter counter = table.get(charge.counter());
        if (counter != null) {
            counter.take(charge, now);
            if (counter.expiresAt() <= now) {
                table.swap(charge.counter(), counter, null);
            }
        } else if (charge.type() == CountType.SLIDING || charge.type() == CountType.DAILY) {
            counter = blank(charge);
            counter.take(charge, now);
            add(charge.counter(), counter, now);
        }
    }

    void settle(Receipt receipt, long now) {
        Scope scope = receipt.charge().counter();
        synchronized (lock(scope)) {
            Counter counter = table.get(scope);
            if (counter != null) {
                counter.settle(receipt, now);
                if (counter.expiresAt() <= now) {
                    table.swap(scope, counter, null);
                }
            } else if (receipt.reading() != null || receipt.charge().type() == CountType.SLIDING) {
                // A reading starts a count, and so does a call that was in flight for longer than its sliding window.
                counter = blank(receipt.charge());
                counter.settle(receipt, now);
                add(scope, counter, now);
            }
        }
    }

    private void add(Scope scope, Counter counter, long now) {
        if (counter.expiresAt() > now) {
            table.swap(scope, null, counter);
            onNewExpiry.accept(counter.expiresAt());
        }
    }

    Level level(Charge charge, long now) {
        synchronized (lock(charge.counter())) {
            Counter counter = table.get(charge.counter());
            return (counter == null ? blank(charge) : counter).level(charge, now);
        }
    }

    private static Counter blank(Charge charge) {
        return switch (charge.type()) {
            case SLIDING -> new SlidingCounter();
            case DAILY -> new DailyCounter();
            case REPORTED -> new ReportedCounter();
            case USAGE -> new UsageCounter();
        };
    }

    /** Drops the counts that have expired, and returns when the next one will. */
    long sweep(long now) {
        long next = Long.MAX_VALUE;
        for (Map.Entry<Scope, Counter> entry : table.view().entrySet()) {
            synchronized (lock(entry.getKey())) {
                long expiresAt = entry.getValue().expiresAt();
                if (expiresAt > now) {
                    next = Math.min(next, expiresAt);
                } else {
                    table.swap(entry.getKey(), entry.getValue(), null);
                }
            }
        }
        return next;
    }
}
