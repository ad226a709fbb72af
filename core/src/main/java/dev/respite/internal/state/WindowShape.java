package dev.respite.internal.state;

import com.github.benmanes.caffeine.cache.Interner;
import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.Terms;

/**
 * What stays the same from one reported window to the next.
 *
 * @param sizeStated whether the platform gave the size, which is otherwise the most that has been seen to be left
 * @param periodStated whether the length is known, which is otherwise the longest wait for a reset that has been seen
 * @param aligned whether each window starts as the one before ends, and not with its first call
 * @param lag how much later than a whole period the next window may end, if the first call after a reset starts it
 */
public record WindowShape(
        int size, boolean sizeStated, long period, boolean periodStated, boolean aligned, int lag, Outsider outsider) {
    static final WindowShape UNKNOWN = new WindowShape(0, false, 0, false, false, 0);

    /** Servers round an instant to whole seconds. */
    static final int ROUNDING = 1_000;

    private static final int LAG_GRAIN = 50;

    /** A route's window has one shape for all its accounts, so they share one object. */
    private static final Interner<WindowShape> COMMON = Interner.newWeakInterner();

    /** The longest that a job queue is expected to be late in bringing a job back. */
    private static final long QUEUE_DELAY = 30_000;

    /** The shape of a window that nobody else is known to spend from. */
    public WindowShape(int size, boolean sizeStated, long period, boolean periodStated, boolean aligned, int lag) {
        this(size, sizeStated, period, periodStated, aligned, lag, Outsider.NONE);
    }

    WindowShape beside(Outsider other) {
        return other.equals(outsider)
                ? this
                : new WindowShape(size, sizeStated, period, periodStated, aligned, lag, other);
    }

    /** The shape after a reading, which came while so many other units were in flight. */
    WindowShape learn(Reading reading, Receipt receipt, long inFlight) {
        boolean stated = reading.limit() > 0 && reading.limit() >= reading.remaining();
        long seen = Math.max(
                size, reading.remaining() + Math.max(1, receipt.charge().cost()));
        long longestWait = Math.max(periodStated ? 0 : period, reading.resetAt() - receipt.at());
        long known =
                reading.period() > 0 ? reading.period() : documentedPeriod(reading, receipt, inFlight, longestWait);
        long drift = Math.max(reading.relative() ? 0 : ROUNDING, Math.min(receipt.latency(), ROUNDING) * 3 / 2);
        // Only the first replies set the lag. If it grew later, new turns would leave a gap behind those already
        // booked.
        boolean early = size == 0 || !receipt.taken();
        WindowShape learned = new WindowShape(
                clamp(stated ? reading.limit() : seen),
                stated,
                known > 0 ? known : longestWait,
                known > 0,
                known > 0 && receipt.charge().terms().aligned(),
                early ? (int) Math.max(lag, Math.ceilDiv(drift, LAG_GRAIN) * LAG_GRAIN) : lag,
                outsider);
        return learned.equals(this) ? this : learned.periodStated ? COMMON.intern(learned) : learned;
    }

    /**
     * The documentation's period, or 0 if the replies speak against it: the reset is further off, or a window that our
     * own calls have only just begun ends much sooner. Too long a period would park jobs for longer than they need wait.
     */
    private long documentedPeriod(Reading reading, Receipt receipt, long inFlight, long longestWait) {
        Terms terms = receipt.charge().terms();
        boolean justBegun = reading.limit() - reading.remaining()
                <= inFlight + receipt.charge().cost();
        boolean doubted = !terms.aligned() && ((size == 0 && justBegun) || (period > 0 && !periodStated));
        boolean contradicted =
                longestWait > terms.period() + 2 * ROUNDING || (doubted && longestWait < terms.period() * 9 / 10);
        return contradicted ? 0 : terms.period();
    }

    WindowShape withoutPeriod() {
        return new WindowShape(size, sizeStated, 0, false, false, lag);
    }

    /** The time from one batch of turns to the next. It errs late, since a job that comes early is put off again. */
    long cycle() {
        return period + (aligned ? lag : Math.max(Math.min(period / 80, QUEUE_DELAY), lag));
    }

    /** The end of the window that a call opens now, after one that ended at {@code lastEnd}, or else 0. */
    long nextEnd(long lastEnd, long now) {
        return now + period - (aligned ? (now - lastEnd) % period : 0);
    }

    static int clamp(long units) {
        return (int) Math.max(-1 << 30, Math.min(units, 1 << 30));
    }
}
