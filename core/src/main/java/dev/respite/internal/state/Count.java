package dev.respite.internal.state;

import dev.respite.platform.Basis;
import org.jspecify.annotations.Nullable;

/** The score of one limit. Each method that changes it returns a new one. */
public sealed interface Count permits SlidingLog, DailyTotal, ReportedWindow, Usage, ColdStart {
    /** The count before its first call; or null if only a reply can start it. */
    static @Nullable Count blank(Terms terms) {
        return switch (terms.type()) {
            case SLIDING -> new SlidingLog(terms.name(), Spending.NONE, 0);
            case DAILY -> new DailyTotal(terms.name(), Spending.NONE, Flight.NONE, 0);
            case REPORTED -> terms.documented() > 0 ? ReportedWindow.documented(terms) : null;
            case USAGE -> null;
            case COLD_START -> new ColdStart(Flight.NONE);
        };
    }

    String name();

    /**
     * When the last of so many units could go, if each went as early as it can but none before {@code from}. That is
     * {@code from} itself if they all fit then. Calls that must wait for the same moment get turns a millisecond apart,
     * so that a queue brings them back in order.
     *
     * @param units the charge's own cost, and that of the calls ahead of it
     */
    long turnAt(Charge charge, long units, long from);

    /** Until when a call that goes at this instant takes room from those that follow it. */
    long horizon(Charge charge, long at);

    /** Whether so many units that do not fit now might fit as soon as the calls in flight have been answered. */
    default boolean mayFitAfterReplies(Charge charge, long units, long now) {
        return false;
    }

    /** How many more units may be in flight. It is limited only while it is unclear how near the limit is. */
    default long flightRoom(Charge charge, long now) {
        return Long.MAX_VALUE;
    }

    /** Where the time of the next free place comes from. */
    Basis basis();

    /** Whether the limit's size and period are known, so that turns beyond the next are no guess either. */
    default boolean isExact(Charge charge) {
        return charge.terms().limit() > 0;
    }

    /** Whether a reply has told of this limit. */
    default boolean isReported() {
        return false;
    }

    Count take(Charge charge, long now);

    Count settle(Receipt receipt);

    /** All that this copy and the store's know. Joining the same two again changes nothing. */
    Count join(Count stored, Join join);

    Level level(Charge charge, long now);

    /** When it no longer says anything. */
    long expiresAt();
}
