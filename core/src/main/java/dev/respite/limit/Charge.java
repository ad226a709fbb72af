package dev.respite.limit;

import dev.respite.internal.rules.CountType;
import dev.respite.internal.rules.Reading;
import dev.respite.platform.Scope;
import org.jspecify.annotations.Nullable;

/**
 * What one call draws from one count of a budget. Times are epoch milliseconds.
 *
 * @param counter the count's owner and name
 * @param limit the stated limit of a sliding or daily count; 0 to count without one
 * @param period the length of a sliding window
 * @param resetAt the end of the current day, for a daily count
 * @param reservePercent how much of the limit the call must leave
 */
public record Charge(
        Scope counter,
        CountType type,
        int cost,
        long limit,
        long period,
        long resetAt,
        boolean background,
        int reservePercent) {

    /** What must be left of a limit for the call to go: its cost and the reserve, rounded down. */
    public long needed(long ofLimit) {
        return cost == 0 ? 0 : cost + (long) (ofLimit * (double) reservePercent / 100);
    }

    /** How a call ended. */
    public enum Outcome {
        /** It was admitted and then not sent, so its cost comes back. */
        NOT_SENT,
        /** It failed or timed out, and no reply shows that the server counted it. */
        UNCOUNTED,
        /** The server answered and counted it. */
        COUNTED
    }

    /**
     * The end of a call, as one count hears of it.
     *
     * @param taken whether the charge was taken; a count that is first learned from this reply never saw it
     * @param sentAt when the call was admitted
     * @param reading what the reply says is left, if it says
     */
    public record Receipt(
            Charge charge,
            boolean taken,
            long sentAt,
            Outcome outcome,
            @Nullable Reading reading) {
        private static final long ROUNDING = 1_000;

        /** The reported window ends after this instant, given that servers round to seconds and replies take time. */
        public long earliestReset(Reading of, long now) {
            return of.resetAt() - ROUNDING - (of.relative() ? Math.max(0, now - sentAt) : 0);
        }
    }
}
