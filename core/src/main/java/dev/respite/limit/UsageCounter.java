package dev.respite.limit;

import dev.respite.internal.rules.Reading;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Ledger.Level;

/**
 * A percentage of a rolling window whose size the platform does not tell.
 *
 * <p>From 90% on, calls are spaced. The gap triples with each point until a point lasts a sixth of the window, so that
 * the last tenth of the quota outlasts the window. The gap is longest for the smallest quota, Meta's 200 an hour; a larger
 * one takes more calls to move a point. Each call that goes brings a new reading, so a fall is noticed within one gap.
 */
final class UsageCounter extends Counter {
    /** Below this, one account's reading is not worth its memory. */
    private static final int WORTH_KEEPING = 50;

    private static final int SLOW_FROM = 90;
    private static final int SLOWEST_FROM = 94;
    private static final int BACKGROUND_PAUSES_AT = 75;
    private static final long HOUR = 3_600_000;

    private int percent;
    private int inFlight;

    /** Replies since the percentage last moved, and how many it took to raise it by a point. */
    private int run;

    private int callsAPoint;

    private long period;
    private long readAt;
    private long lastTake;
    private long expiresAt;

    /** When the calls behind the last climb to 90% will have left the window. One call goes then. */
    private long reliefAt;

    /** The latest turn that has been given to a caller who was turned away. */
    private long lastTurn;

    @Override
    long fitsAt(Charge charge, long now) {
        if (percent < WORTH_KEEPING || now >= expiresAt) {
            return FITS;
        }
        int flying = now < lastTake + Hold.LEASE ? inFlight : 0;
        boolean paused = charge.background() && percent >= BACKGROUND_PAUSES_AT;
        int slowFrom = charge.background() ? BACKGROUND_PAUSES_AT : SLOW_FROM;
        long next = 0;
        if (paused || percent >= 100) {
            next = Math.max(lastTake, readAt) + longestGap();
        } else if (percent >= SLOW_FROM) {
            next = Math.max(lastTake, readAt) + gap();
        }
        next = lastTake < reliefAt ? Math.min(next, reliefAt) : next;
        if (now < next) {
            return flying > 0 && !paused ? AWAITS_REPLY : next;
        }
        // Calls in flight will raise the reading. A point's worth of them may always be out.
        return flying >= scale() * Math.max(1, slowFrom - percent) ? AWAITS_REPLY : FITS;
    }

    /** Callers get turns a gap apart, or a whole backlog would come back for each call that may go. */
    @Override
    long turn(long until, long now) {
        if (percent < SLOW_FROM) {
            return until;
        }
        long latest = Math.min(now + longestGap(), readAt < reliefAt ? reliefAt : Long.MAX_VALUE);
        lastTurn = Math.max(until, Math.min(lastTurn + gap(), latest));
        return lastTurn;
    }

    private long gap() {
        double point = period / 6.0 / Math.pow(3, Math.max(0, SLOWEST_FROM - percent));
        return (long) (point / scale());
    }

    private int scale() {
        return Math.max(callsAPoint, run / 2);
    }

    @Override
    void take(Charge charge, long now) {
        inFlight = now < lastTake + Hold.LEASE ? inFlight + 1 : 1;
        lastTake = now;
    }

    @Override
    void settle(Receipt receipt, long now) {
        if (receipt.taken()) {
            inFlight = Math.max(0, inFlight - 1);
        }
        Reading reading = receipt.reading();
        if (reading == null) {
            // The header is often absent. A reading that fresh replies no longer repeat ages out.
            if (receipt.outcome() == Outcome.COUNTED && receipt.sentAt() >= readAt + longestGap()) {
                percent = 0;
            }
            return;
        }
        period = reading.period();
        callsAPoint = Math.max(callsAPoint, fewestCallsAPoint());
        int read = percent(reading);
        if (read >= SLOW_FROM && percent < SLOW_FROM) {
            reliefAt = now + period;
        }
        if (read > percent) {
            int calls = (run + 1) / (read - percent);
            callsAPoint = Math.max(fewestCallsAPoint(), Math.min(calls, 2 * Math.min(callsAPoint, 1 << 20)));
        }
        // A lower reading counts only from a call that left after the last reading came: an earlier one is just late.
        if (read > percent || (read < percent && receipt.sentAt() >= readAt)) {
            percent = read;
            run = 0;
            readAt = now;
        } else {
            run = Math.min(run + 1, 1 << 20);
            readAt = read == percent && receipt.sentAt() >= readAt ? now : readAt;
        }
        boolean worthKeeping =
                percent >= WORTH_KEEPING || receipt.charge().counter().isAppWide();
        expiresAt = worthKeeping ? now + period : now;
    }

    private int fewestCallsAPoint() {
        return (int) Math.max(2, 2 * period / HOUR);
    }

    private long longestGap() {
        return period / 6 / fewestCallsAPoint();
    }

    /** Of the limit, which the user may have lowered from 100. */
    private static int percent(Reading reading) {
        return (int) ((reading.limit() - reading.remaining()) * 100 / reading.limit());
    }

    @Override
    Level level(Charge charge, long now) {
        return new Level(now < expiresAt ? percent : 0, 100, 0);
    }

    @Override
    long expiresAt() {
        return expiresAt;
    }
}
