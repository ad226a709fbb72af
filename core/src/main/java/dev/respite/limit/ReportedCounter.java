package dev.respite.limit;

import dev.respite.internal.rules.Reading;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Ledger.Level;

/**
 * A window that replies report. A call fits if the lowest remainder seen in this window, less the calls in flight,
 * covers it.
 *
 * <p>Replies arrive out of order and servers round their resets, so each reading gives only an interval in which its
 * window ends. Intervals that overlap are one window, and narrow each other. One wholly later is a new window, and one
 * wholly earlier is stale. When the window ends, the known limit is assumed again until a reply says otherwise.
 * A server that has stopped reporting the window cannot confirm it, so an assumption lasts for one window at most.
 */
final class ReportedCounter extends Counter {
    /** How long the limit is remembered after the window's end. */
    private static final long MEMORY = 15 * 60_000;

    /** How long after one call that was never counted another may still be on its way. */
    private static final int STRAGGLING = 1_000;

    private long limit;
    private long remaining;
    private long inFlight;
    private long period;
    private long lastTake;

    /** The window ends after {@code earliestReset} and no later than {@code resetAt}. */
    private long earliestReset;

    private long resetAt;

    /** The latest instant at which the window before this one can have ended. */
    private long since;

    /** What calls that left before the window was known have just shown to be spent. As much again may be out. */
    private long stragglers;

    private long stragglingUntil;

    private boolean assumed = true;
    private boolean limitStated;

    @Override
    long fitsAt(Charge charge, long now) {
        boolean over = now >= resetAt;
        long left = over ? limit : remaining;
        // Nothing can need more than a whole window, whatever a header claims its size to be.
        long needed = Math.min(charge.needed(limit), limit);
        long spare = left - inFlight(now) - needed;
        if (needed == 0 || spare >= (now < stragglingUntil ? stragglers : 0)) {
            return FITS;
        }
        return left < needed ? resetAt : spare < 0 ? AWAITS_REPLY : stragglingUntil;
    }

    /** A call that never returns gives up its place when the window is over. */
    private long inFlight(long now) {
        return now >= resetAt && now >= lastTake + Hold.LEASE ? 0 : inFlight;
    }

    @Override
    void take(Charge charge, long now) {
        roll(now);
        inFlight += charge.cost();
        lastTake = now;
    }

    private void roll(long now) {
        if (now >= resetAt && limit > 0 && assumed) {
            forget();
        } else if (now >= resetAt && limit > 0) {
            inFlight = inFlight(now);
            since = resetAt;
            resetAt = now + period;
            remaining = limit;
            assumed = true;
        }
    }

    private void forget() {
        limit = 0;
        remaining = 0;
        resetAt = 0;
    }

    @Override
    void settle(Receipt receipt, long now) {
        int cost = receipt.charge().cost();
        if (receipt.taken()) {
            inFlight = Math.max(0, inFlight - cost);
        }
        Reading reading = receipt.reading();
        if (reading != null && reading.resetAt() > now) {
            roll(now);
            learn(receipt, reading, now);
        } else if (reading == null && receipt.outcome() == Outcome.COUNTED && receipt.sentAt() >= since) {
            // The reply reported another of the call's buckets, or none.
            remaining = Math.max(0, remaining - cost);
            if (assumed && !limitStated) {
                // The limit was only inferred, perhaps from a single refusal.
                forget();
            }
        }
    }

    private void learn(Receipt receipt, Reading reading, long now) {
        long earliest = receipt.earliestReset(reading, now);
        boolean fromLastWindow = receipt.sentAt() < since && earliest < since;
        if (fromLastWindow || (!assumed && reading.resetAt() <= earliestReset)) {
            return;
        }
        if (assumed || earliest >= resetAt) {
            remaining = reading.remaining();
            earliestReset = earliest;
            resetAt = reading.resetAt();
            assumed = false;
        } else {
            long drop = remaining - reading.remaining();
            remaining = Math.min(remaining, reading.remaining());
            if (!receipt.taken()) {
                // A reply that another has overtaken shows no drop, but still that such calls are out.
                long shown = Math.max(drop, receipt.charge().cost());
                stragglers = Math.min((now < stragglingUntil ? stragglers : 0) + shown, limit - remaining);
                stragglingUntil = now + STRAGGLING;
            }
            earliestReset = Math.max(earliestReset, earliest);
            resetAt = Math.min(resetAt, reading.resetAt());
        }
        limitStated = reading.limit() > 0 && reading.limit() >= reading.remaining();
        limit = limitStated
                ? reading.limit()
                : Math.max(
                        limit,
                        reading.remaining() + Math.max(1, receipt.charge().cost()));
        period = reading.period() > 0 ? reading.period() : Math.max(period, reading.resetAt() - now);
    }

    @Override
    Level level(Charge charge, long now) {
        boolean over = now >= resetAt;
        return new Level((over ? 0 : limit - remaining) + inFlight(now), limit, over ? 0 : resetAt);
    }

    /** The size that the platform itself has given the window, or 0. */
    long statedLimit() {
        return limitStated ? limit : 0;
    }

    @Override
    long expiresAt() {
        return resetAt + MEMORY;
    }
}
