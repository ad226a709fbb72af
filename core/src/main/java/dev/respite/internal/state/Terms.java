package dev.respite.internal.state;

import java.util.function.LongUnaryOperator;

/**
 * What is known of a limit before any reply has spoken of it. A number that nobody has given is 0.
 *
 * @param name the count's name, which is unique within its entry
 * @param limit the user's or the documentation's limit; for a reported window, a cap on the platform's own
 * @param documented the published size of a reported window, which holds until a reply says otherwise
 * @param assumed a likely limit, which holds nothing back but keeps few calls in flight near it
 * @param period the window's length
 * @param aligned whether a reported window starts at a multiple of its length since 1970, and not with its first call
 * @param endOfDay gives the next midnight after an instant, for a daily count
 */
public record Terms(
        String name,
        Type type,
        long limit,
        long documented,
        long assumed,
        long period,
        boolean aligned,
        LongUnaryOperator endOfDay) {
    /** Which {@link Count} keeps the score. */
    public enum Type {
        SLIDING,
        DAILY,
        REPORTED,
        USAGE,
        LEARNED_RATE,
        COLD_START
    }

    /** Terms with no numbers. */
    public static Terms of(String name, Type type) {
        return new Terms(name, type, 0, 0, 0, 0, false, LongUnaryOperator.identity());
    }

    public Terms assuming(long likelyLimit) {
        return new Terms(name, type, limit, documented, likelyLimit, period, aligned, endOfDay);
    }

    /** Whether replies tell of the limit. */
    public boolean isReported() {
        return type == Type.REPORTED || type == Type.USAGE;
    }

    /** The budget that a count belongs to. A budget with several windows names them {@code budget#1} and so on. */
    public static String budgetOf(String countName) {
        int slot = countName.indexOf('#');
        return slot < 0 ? countName : countName.substring(0, slot);
    }
}
