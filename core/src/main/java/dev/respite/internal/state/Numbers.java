package dev.respite.internal.state;

/**
 * The order of the calls that wait for a guessed pace, as in a shop: each takes a number, and keeps it however often it is
 * put off. A {@link Line} tells who is ahead from the times at which calls are due, which works while turns move
 * together. A guessed pace moves each turn by itself.
 *
 * @param served the highest number that has gone
 * @param issued the highest number that has been given out
 * @param keptFrom with {@code keptUntil}, the first numbers, which are kept for calls that were waiting before there were any
 */
public record Numbers(long served, long issued, long keptFrom, long keptUntil) {
    /** The number of a call that has none. */
    public static final long NONE = 0;

    /** A call that has been passed by no more than so many others is the next to go. */
    private static final int MOST_PASSED = 48;

    /** Numbers start at the time, so that those of an earlier, forgotten pace are all long past. */
    static Numbers from(long now, long waiting) {
        return new Numbers(now, now + waiting, now + 1, now + 1 + waiting);
    }

    /**
     * The number that a call holds or would get. One that has been passed by many takes a new one: after a stall, thousands
     * would otherwise all be next.
     *
     * @param inLine whether the call has a place in the scope's line
     */
    public long of(long held, boolean inLine) {
        long number = held == NONE && inLine && keptFrom < keptUntil ? keptFrom : held;
        return number > served - MOST_PASSED && number <= issued ? number : issued + 1;
    }

    /** A number that is ahead of all who wait, and of all who come later. */
    public long front() {
        return issued > served ? served : served + 1;
    }

    /** How many calls are ahead of this number. */
    public long ahead(long number) {
        return Math.max(0, number - served - 1);
    }

    Numbers issue(long number) {
        return new Numbers(served, Math.max(issued, number), number == keptFrom ? keptFrom + 1 : keptFrom, keptUntil);
    }

    Numbers serve(long number) {
        Numbers given = issue(number);
        return new Numbers(Math.max(served, number), given.issued, given.keptFrom, keptUntil);
    }
}
