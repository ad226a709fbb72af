package dev.respite.limit;

import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Ledger.Level;

/** One count of one budget. {@link Counters} holds its owner's lock around each of these methods. */
abstract sealed class Counter permits SlidingCounter, DailyCounter, ReportedCounter, UsageCounter {
    /** The charge fits now. */
    static final long FITS = 0;

    /** The charge does not fit until a call in flight reports. */
    static final long AWAITS_REPLY = -1;

    /** {@link #FITS}, {@link #AWAITS_REPLY}, or the instant at which the charge will fit. It spends nothing. */
    abstract long fitsAt(Charge charge, long now);

    /** Until when to turn this caller away, if others have been given the instant at which its charge would fit. */
    long turn(long until, long now) {
        return until;
    }

    abstract void take(Charge charge, long now);

    abstract void settle(Receipt receipt, long now);

    abstract Level level(Charge charge, long now);

    /** When the count no longer says anything, and can be dropped. */
    abstract long expiresAt();
}
