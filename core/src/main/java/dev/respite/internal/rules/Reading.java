package dev.respite.internal.rules;

import dev.respite.internal.parse.Times;
import java.time.Duration;
import java.util.List;

/**
 * What one reply says is left of a budget.
 *
 * @param slot which of the budget's windows this is, where a platform reports several
 * @param limit the window's size, or 0 if the reply does not say; 100 for a percentage
 * @param remaining what is left, which for a percentage may be negative
 * @param resetAt the window's end in epoch milliseconds, at the latest; 0 if the reply gives no usable time
 * @param relative whether that end was counted from the reply's arrival, and so includes the call's latency
 * @param period the window's length in milliseconds, or 0 if the reply does not say
 */
public record Reading(int slot, long limit, long remaining, long resetAt, boolean relative, long period) {
    /** Zero or one readings of a window, from numbers that are NaN where the reply has none. */
    public static List<Reading> window(
            Exchange x,
            int slot,
            double limit,
            double remaining,
            long resetAt,
            boolean relative,
            double windowSeconds) {
        // On a 429, a reset counts unless a remainder contradicts it.
        if (Double.isNaN(remaining) && (x.status() != 429 || resetAt == Times.NONE)) {
            return List.of();
        }
        long period = windowSeconds * 1000 <= Times.HORIZON ? (long) (windowSeconds * 1000) : 0;
        return List.of(new Reading(slot, (long) limit, (long) remaining, resetAt, relative || x.skew() != 0, period));
    }

    /**
     * This reading as a guard should count it.
     *
     * @param cap a lower limit than the reply's own, or 0
     * @param retryAfter takes the place of a spent window's end, unless it is {@link Times#NONE}
     */
    Reading adjusted(long cap, long retryAfter) {
        boolean replaced = remaining == 0 && retryAfter != Times.NONE;
        long cut = cap > 0 ? Math.max(0, limit - cap) : 0;
        return new Reading(
                slot, limit - cut, remaining - cut, replaced ? retryAfter : resetAt, replaced || relative, period);
    }

    /** Zero or one readings, from a percentage of a rolling window that is NaN where the reply has none. */
    public static List<Reading> percent(double used, Duration window) {
        return used >= 0
                ? List.of(new Reading(0, 100, 100 - (long) Math.min(used, 1000), 0, false, window.toMillis()))
                : List.of();
    }
}
