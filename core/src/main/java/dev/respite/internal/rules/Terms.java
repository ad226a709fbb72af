package dev.respite.internal.rules;

import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * What is known of a limit before any reply has spoken of it. A number that nobody has given is 0.
 *
 * @param name the budget's name, then {@code #slot} for each of its windows but the first
 * @param limit the user's or the documentation's limit; for a reported window, a cap on the platform's own
 * @param documented the published size of a reported window, which holds until a reply says otherwise
 * @param assumed a likely limit, which holds nothing back but keeps few calls in flight near it
 * @param period the window's length
 * @param aligned whether a reported window starts at a multiple of its length since 1970, and not with its first call
 * @param zone whose midnight ends a daily count
 */
public record Terms(
        String name, Type type, long limit, long documented, long assumed, long period, boolean aligned, ZoneId zone) {
    /** How the limit is counted. A platform's table uses the first four. */
    public enum Type {
        /** So many in any stretch of time. */
        SLIDING,
        /** So many from one midnight to the next. */
        DAILY,
        /** A window whose size, remainder and end the replies report. */
        REPORTED,
        /** A percentage that the replies report, with no time. */
        USAGE,
        /** A pace that only refusals have shown. */
        LEARNED_RATE,
        /** The calls in flight while no reply has told of a limit. */
        COLD_START
    }

    /** Terms with no numbers. */
    public static Terms of(String name, Type type) {
        return new Terms(name, type, 0, 0, 0, 0, false, ZoneOffset.UTC);
    }

    public Terms assuming(long likelyLimit) {
        return new Terms(name, type, limit, documented, likelyLimit, period, aligned, zone);
    }

    Terms documenting(long size) {
        return size == documented ? this : new Terms(name, type, limit, size, assumed, period, aligned, zone);
    }

    /** The end of the day that holds an instant, both in epoch milliseconds. */
    public long endOfDay(long instant) {
        return Days.nextMidnight(zone, instant);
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
