package dev.respite.limit;

import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Ledger.Level;

/** What has been spent since midnight. Failed calls stay charged. */
final class DailyCounter extends Counter {
    private long used;
    private long resetAt;

    private long used(Charge charge) {
        return charge.resetAt() > resetAt ? 0 : used;
    }

    @Override
    long fitsAt(Charge charge, long now) {
        boolean fits = charge.limit() == 0 || used(charge) + charge.needed(charge.limit()) <= charge.limit();
        return fits || charge.cost() == 0 ? FITS : Math.max(resetAt, charge.resetAt());
    }

    @Override
    void take(Charge charge, long now) {
        used = used(charge) + charge.cost();
        resetAt = Math.max(resetAt, charge.resetAt());
    }

    @Override
    void settle(Receipt receipt, long now) {
        if (receipt.outcome() == Outcome.NOT_SENT && receipt.charge().resetAt() == resetAt) {
            used = Math.max(0, used - receipt.charge().cost());
        }
    }

    @Override
    Level level(Charge charge, long now) {
        return new Level(used(charge), charge.limit(), charge.resetAt());
    }

    @Override
    long expiresAt() {
        return resetAt;
    }
}
