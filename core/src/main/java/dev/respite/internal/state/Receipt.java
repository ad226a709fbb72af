package dev.respite.internal.state;

import dev.respite.internal.rules.Reading;
import org.jspecify.annotations.Nullable;

/**
 * The end of a call, as one count hears of it.
 *
 * @param taken whether the count was charged; one that is first learned from this reply never saw the call leave
 * @param counted how many of the charge's units the platform counts, by its rules
 * @param reading what the reply says is left, if it says
 * @param at when the call ended
 */
public record Receipt(
        Charge charge,
        boolean taken,
        Outcome outcome,
        int counted,
        @Nullable Reading reading,
        long sentAt,
        long at) {
    /** How a call ended. */
    public enum Outcome {
        /** It never reached the server, so its cost comes back. */
        NOT_SENT,
        /** It timed out or its connection broke, so the server may well have counted it. */
        UNANSWERED,
        /** The server answered with an error or a refusal. */
        REJECTED,
        ACCEPTED
    }

    public static Receipt notSent(Charge charge, long sentAt, long now) {
        return new Receipt(charge, true, Outcome.NOT_SENT, 0, null, sentAt, now);
    }

    long latency() {
        return Math.max(0, at - sentAt);
    }
}
