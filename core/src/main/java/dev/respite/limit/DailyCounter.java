package dev.respite.limit;

import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Ledger.Level;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * What has been spent since midnight. Failed calls stay charged.
 *
 * <p>All threads of an app may draw on one quota, so {@link #tryTake} needs no lock. The other methods claim the count
 * until it is next changed, so that what was checked under the lock is still there to be spent.
 */
final class DailyCounter extends Counter {
    private static final AtomicLongFieldUpdater<DailyCounter> STATE =
            AtomicLongFieldUpdater.newUpdater(DailyCounter.class, "state");
    private static final long CLAIMED = Long.MIN_VALUE;

    /** What is used, and in the sign bit whether the count is claimed. */
    private volatile long state;

    private volatile long resetAt;

    /** False if the charge does not fit, the day has changed or the count is claimed. */
    boolean tryTake(Charge charge) {
        for (long used = state; used >= 0 && charge.resetAt() == resetAt && fits(charge, used); used = state) {
            if (STATE.compareAndSet(this, used, used + charge.cost())) {
                return true;
            }
        }
        return false;
    }

    private static boolean fits(Charge charge, long used) {
        return charge.limit() == 0 || charge.cost() == 0 || used + charge.needed(charge.limit()) <= charge.limit();
    }

    /** Returns what is used on the charge's day. */
    private long claim(Charge charge) {
        long used = STATE.updateAndGet(this, before -> before | CLAIMED) & ~CLAIMED;
        return charge.resetAt() > resetAt ? 0 : used;
    }

    @Override
    long fitsAt(Charge charge, long now) {
        return fits(charge, claim(charge)) ? FITS : Math.max(resetAt, charge.resetAt());
    }

    @Override
    void take(Charge charge, long now) {
        long used = claim(charge) + charge.cost();
        resetAt = Math.max(resetAt, charge.resetAt());
        state = used;
    }

    @Override
    void settle(Receipt receipt, long now) {
        Charge charge = receipt.charge();
        if (receipt.outcome() == Outcome.NOT_SENT && charge.resetAt() == resetAt) {
            state = Math.max(0, claim(charge) - charge.cost());
        }
    }

    @Override
    Level level(Charge charge, long now) {
        return new Level(claim(charge), charge.limit(), charge.resetAt());
    }

    @Override
    long expiresAt() {
        return resetAt;
    }
}
