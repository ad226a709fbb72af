package dev.respite.redis;

import dev.respite.internal.rules.CountType;
import dev.respite.limit.Charge;
import dev.respite.limit.Ledger.Level;
import dev.respite.limit.Ledger.Shortfall;
import java.util.List;
import java.util.Optional;

/**
 * A shared count after one step.
 *
 * @param fitsAt 0 if the charge fitted, -1 if it awaits a reply, or else the instant at which it will fit
 * @param limit the size of a reported window
 * @param id a daily count's own number, which changes if it is lost and begun again
 * @param wasUnreadable whether the step had to start the count afresh
 */
record CountState(long fitsAt, long used, long limit, long resetAt, long id, boolean wasUnreadable) {
    /** How long to tell a caller to wait for replies that are on their way. */
    private static final long SHORT_WAIT = 1_000;

    static CountState of(List<Long> reply) {
        return new CountState(reply.get(0), reply.get(1), reply.get(2), reply.get(3), reply.get(4), reply.get(5) != 0);
    }

    Optional<Shortfall> shortfall(int index, long now) {
        return fitsAt == 0
                ? Optional.empty()
                : Optional.of(new Shortfall(index, fitsAt < 0 ? now + SHORT_WAIT : fitsAt, fitsAt < 0));
    }

    Level level(Charge charge) {
        return new Level(
                used,
                charge.type() == CountType.REPORTED ? limit : charge.limit(),
                charge.type() == CountType.DAILY ? charge.resetAt() : resetAt);
    }
}
