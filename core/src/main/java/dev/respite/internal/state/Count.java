package dev.respite.internal.state;

import dev.respite.internal.rules.Terms;
import dev.respite.platform.Basis;
import org.jspecify.annotations.Nullable;

/** The score of one limit. Each method that changes it returns a new one. The defaults are those of a count that holds nothing back. */
public sealed interface Count
        permits SlidingLog, DailyTotal, ReportedWindow, Usage, LearnedRate, ColdStart, Demand, TenantUse {
    /** The count before its first call; or null if only a reply can start it. */
    static @Nullable Count blank(Terms terms) {
        return switch (terms.type()) {
            case SLIDING -> new SlidingLog(terms.name(), Spending.NONE, 0);
            case DAILY -> new DailyTotal(terms.name(), Spending.NONE, Flight.NONE, 0, null);
            case REPORTED -> terms.documented() > 0 ? ReportedWindow.documented(terms) : null;
            case USAGE, LEARNED_RATE -> null;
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
    default long turnAt(Charge charge, long units, long from) {
        return from;
    }

    /** As {@link #turnAt} from the end of a hold. Calls that must wait anyway can be spread by a mere estimate. */
    default long turnAfterHold(Charge charge, long units, long holdEnd) {
        return turnAt(charge, units, holdEnd);
    }

    /** Until when a call that goes at this instant takes room from those that follow it. */
    default long horizon(Charge charge, long at) {
        return at;
    }

    /** How many units the limit takes in one {@link #window}, as far as is known; or 0. */
    default long capacityPerWindow(Charge charge) {
        return charge.terms().limit();
    }

    /** The length of the limit's window. */
    default long window(Charge charge) {
        return charge.terms().period();
    }

    /** Whether all of the limit comes back at its window's end, as opposed to bit by bit. */
    default boolean refillsAtOnce() {
        return false;
    }

    /** Whether so many units that do not fit now might fit as soon as the calls in flight have been answered. */
    default boolean mayFitAfterReplies(Charge charge, long units, long now) {
        return false;
    }

    /** How many more units may be in flight. It is limited only while it is unclear how near the limit is. */
    default long flightRoom(Charge charge, long now) {
        return Long.MAX_VALUE;
    }

    /** Where the time of the next free place comes from. */
    default Basis basis() {
        return Basis.GUESS;
    }

    /** Whether the limit's size and period are known, so that turns beyond the next are no guess either. */
    default boolean isExact(Charge charge) {
        return charge.terms().limit() > 0;
    }

    /** Whether a reply has told of this limit. */
    default boolean isReported() {
        return false;
    }

    default Count take(Charge charge, long now) {
        return this;
    }

    default Count settle(Receipt receipt) {
        return this;
    }

    /** All that this copy and the store's know. Joining the same two again changes nothing. */
    Count join(Count stored, Join join);

    Level level(Charge charge, long now);

    /** When it no longer says anything. */
    long expiresAt();
}
