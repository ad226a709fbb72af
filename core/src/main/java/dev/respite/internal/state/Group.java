package dev.respite.internal.state;

/**
 * Neighbours in a {@link Line}, kept as one record. Within it, turns are taken to be evenly spread, and to be used in
 * order.
 *
 * @param moves how often each of its calls has been put off; those that differ in this are never neighbours
 * @param booked how many calls it has ever had
 * @param calls how many of those are still waiting
 * @param units what the waiting ones cost
 */
public record Group(
        int moves, long firstRank, long lastRank, long firstDue, long lastDue, int booked, int calls, long units) {
    static Group of(Turn.Place place, long due) {
        return new Group(place.moves(), place.rank(), place.rank(), due, due, 1, 1, place.units());
    }

    boolean has(Turn.Place place, long due) {
        return moves == place.moves()
                && firstRank <= place.rank()
                && place.rank() <= lastRank
                && firstDue <= due
                && due <= lastDue;
    }

    /** Whether the other starts the moment that this one ends, so that joining the two loses nothing. */
    boolean leadsInto(Group next) {
        return next.firstDue - lastDue <= 1 && next.firstRank >= lastRank && calls == booked;
    }

    /** How much is lost by joining a later group to this one: their calls, times the time that they span. */
    long blurWith(Group next) {
        return (long) (booked + next.booked) * (Math.max(lastDue, next.lastDue) - firstDue);
    }

    Group plus(Group other) {
        return new Group(
                moves,
                Math.min(firstRank, other.firstRank),
                Math.max(lastRank, other.lastRank),
                Math.min(firstDue, other.firstDue),
                Math.max(lastDue, other.lastDue),
                booked + other.booked,
                calls + other.calls,
                units + other.units);
    }

    Group without(Turn.Place place) {
        return new Group(
                moves, firstRank, lastRank, firstDue, lastDue, booked, calls - 1, Math.max(0, units - place.units()));
    }

    long unitsRankedBefore(long rank) {
        return unitsOfFirst(share(rank, firstRank, lastRank));
    }

    long unitsDueBefore(long instant) {
        return unitsOfFirst(share(instant, firstDue, lastDue));
    }

    private static double share(long point, long first, long last) {
        return Math.max(0, Math.min(1, (double) (point - first) / (last - first + 1)));
    }

    /** What is still waiting among the first part of the group. */
    private long unitsOfFirst(double share) {
        double waiting = Math.max(0, share * booked - (booked - calls));
        return Math.round(units * waiting / calls);
    }
}
