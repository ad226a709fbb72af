package dev.respite.internal.state;

import java.util.ArrayList;
import java.util.List;

/**
 * The order of the calls that wait for a guessed pace, as in a shop: each takes a number, and keeps it however often it is
 * put off. A {@link Line} tells who is ahead from the times at which calls are due, which works while turns move
 * together. A guessed pace moves each turn by itself.
 *
 * <p>Each tenant draws from a lane of its own, which starts at the number being served (start-time fair queueing). Say
 * a step is 100, number 500 has just gone, and a backlog holds 600, 700 and so on. Another tenant then gets 501, 601 and
 * 701, so it goes next and the two alternate. With a weight of 2 it gets 501, 551 and 601, and a call of cost 3 takes
 * three strides. Calls with no tenant share one lane.
 *
 * @param served the highest number that has gone
 * @param opened the first number of the newest lane
 * @param keptFrom with {@code keptUntil}, the first numbers, which are kept for calls that were waiting before there were any
 * @param step how many numbers a call of cost 1 and weight 1 takes
 * @param lanes those that hold numbers above {@code served}, and the one that marks a refused call
 */
public record Numbers(long served, long opened, long keptFrom, long keptUntil, int step, List<Lane> lanes) {
    /** The number of a call that has none. */
    public static final long NONE = 0;

    /** The number of a call that was refused at the front. It is next whenever it returns, however long it had to pause. */
    private static final long FRONT = 1;

    /** While such a call waits, an empty lane of this name makes all others leave it the next place. */
    private static final String FRONT_LANE = "\0front";

    private static final int STEP = 1 << 16;

    /** A call that has been passed by no more than so many others is the next to go. */
    private static final int MOST_PASSED = 48;

    /** While so many tenants wait, further ones are spread over a few shared lanes, so that the row stays small. */
    private static final int OWN_LANES = 128;

    private static final int SHARED_LANES = 32;

    /** The most numbers that one call takes, whatever its cost and weight, so that a full line cannot overflow. */
    private static final long LONGEST_CALL = 1L << 38;

    /**
     * Who asks for a number. A call with no tenant has the empty one.
     *
     * @param stillWaiting whether there is a sign that the tenant's earlier calls have not been given up
     */
    public record Caller(String tenant, double weight, int cost, boolean stillWaiting) {}

    /**
     * One tenant's numbers. Those above {@code served}, up to {@code issued}, are waiting.
     *
     * @param stride how many of them a unit of cost takes
     * @param shift what is added to a number that a job {@linkplain #toHold takes away}, so that a whole lane can
     *     be moved without finding its jobs
     */
    public record Lane(String tenant, long stride, long served, long issued, long shift) {
        public Lane {
            if (stride <= 0) {
                throw new IllegalArgumentException("A lane's stride must be above zero");
            }
        }
    }

    /** Numbers start at the time, so that those of an earlier, forgotten pace are all long past. */
    static Numbers from(long now, long waiting) {
        long start = now * STEP;
        return inOneLane(start, start + waiting * STEP, start + 1, start + 1 + waiting * STEP, STEP);
    }

    /** The numbers of calls that have no tenant. */
    public static Numbers inOneLane(long served, long issued, long keptFrom, long keptUntil, int step) {
        List<Lane> lanes = issued > served ? List.of(new Lane("", step, served, issued, 0)) : List.of();
        return new Numbers(served, served, keptFrom, keptUntil, step, lanes);
    }

    /** Whether they are more than {@link #inOneLane} can make with a step of 1, which is all that the first stored form held. */
    public boolean needLanes() {
        return !equals(inOneLane(served, issued(), keptFrom, keptUntil, 1));
    }

    /** The highest number that has been given out. */
    public long issued() {
        return lanes.stream().mapToLong(Lane::issued).max().orElse(served);
    }

    /**
     * The number that a call holds or would get. One that has been passed by many takes a new one: after a stall, thousands
     * would otherwise all be next.
     *
     * @param held as {@link #toHold} gave it
     * @param inLine whether the call has a place in the scope's line
     */
    public long of(Caller caller, long held, boolean inLine) {
        if (held == FRONT) {
            return FRONT;
        }
        Lane lane = laneOf(caller);
        long number = held - lane.shift;
        if (held != NONE && number > served - MOST_PASSED * length(caller) && number <= lane.issued) {
            return number;
        }
        // It has waited since before there were numbers, or holds one of a pace that has been forgotten.
        boolean kept = inLine && keptFrom < keptUntil && lane.tenant.isEmpty();
        return kept && keptFrom > served - MOST_PASSED * length(caller) ? keptFrom : lane.issued + 1;
    }

    /** A number in the form in which its call keeps it while it waits. */
    public long toHold(Caller caller, long number) {
        return number == FRONT ? FRONT : number + laneOf(caller).shift;
    }

    /** A number that is ahead of all of the caller's tenant who wait, and of all who come later. */
    public long front(Caller caller) {
        Lane lane = laneOf(caller);
        return lane.issued > Math.max(served, lane.served) ? FRONT : lane.issued + 1;
    }

    /** What the calls ahead of this number cost. A lane whose calls have stopped coming back no longer counts. */
    public long ahead(long number) {
        long units = 0;
        for (Lane lane : lanes) {
            long waiting = Math.min(number - 1, lane.issued) - Math.max(served, lane.served);
            if (lane.tenant.equals(FRONT_LANE)) {
                units += number == FRONT ? 0 : 1;
            } else if (waiting > 0 && !hasStalled(lane)) {
                units += Math.ceilDiv(waiting, lane.stride);
            }
        }
        return units;
    }

    private boolean hasStalled(Lane lane) {
        return served - lane.served >= MOST_PASSED * Math.max(step, lane.stride);
    }

    /** These numbers with one given to a call that waits, or with that of a call that goes marked as served. */
    Numbers with(Caller caller, long number, boolean goes) {
        Lane lane = laneOf(caller);
        long last = number + length(caller) - 1;
        long nowServed = goes ? Math.max(served, number) : served;
        List<Lane> changed = new ArrayList<>(lanes);
        boolean opens = !changed.removeIf(other -> other.tenant.equals(lane.tenant));
        changed.add(new Lane(
                lane.tenant,
                stride(caller),
                goes ? Math.max(lane.served, last) : lane.served,
                Math.max(lane.issued, last),
                lane.shift));
        boolean crowded = changed.size() >= OWN_LANES;
        changed.removeIf(each -> each.tenant.equals(FRONT_LANE)
                ? goes || number == FRONT
                : each.issued <= nowServed || (crowded && each.issued <= each.served));
        if (number == FRONT && !goes) {
            changed.add(new Lane(FRONT_LANE, 1, served, served, 0));
        }
        return new Numbers(
                nowServed,
                opens ? Math.max(opened, number) : opened,
                number == keptFrom && lane.tenant.isEmpty() ? last + 1 : keptFrom,
                keptUntil,
                step,
                List.copyOf(changed));
    }

    /**
     * The caller's lane, or the empty one that it would open. A lane that has stalled while its tenant was held
     * moves up to the number being served, in its old order. One whose jobs were given up starts afresh.
     */
    private Lane laneOf(Caller caller) {
        boolean full = lanes.size() >= OWN_LANES && !caller.tenant.isEmpty();
        String name = full ? "\0" + Math.floorMod(caller.tenant.hashCode(), SHARED_LANES) : caller.tenant;
        long start = Math.max(served, opened);
        Lane found = new Lane(name, stride(caller), start, start, 0);
        for (Lane lane : lanes) {
            if (lane.tenant.equals(caller.tenant)) {
                found = lane;
                break;
            }
            found = lane.tenant.equals(name) ? lane : found;
        }
        if (!hasStalled(found)) {
            return found;
        }
        if (caller.stillWaiting) {
            long moved = served - found.served;
            return new Lane(found.tenant, found.stride, served, found.issued + moved, found.shift - moved);
        }
        // This puts every number that the lane has given so far long in the past.
        long shift = found.shift + found.issued - served + MOST_PASSED * LONGEST_CALL;
        return new Lane(found.tenant, stride(caller), start, start, shift);
    }

    private long stride(Caller caller) {
        return Math.clamp(Math.round(step / caller.weight), 1, LONGEST_CALL);
    }

    private long length(Caller caller) {
        return (long) Math.min((double) stride(caller) * caller.cost, (double) LONGEST_CALL);
    }
}
