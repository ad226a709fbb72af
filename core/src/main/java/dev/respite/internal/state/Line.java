package dev.respite.internal.state;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The held calls that have booked a turn in one scope. It knows no job, only groups of them, so its row stays small
 * however long it is. Each job remembers its own rank and due time in its {@link Turn}.
 *
 * <p>Say a window takes two calls, and jobs A to D are due at 1:00, 1:00, 2:00 and 2:00. A block comes, so A and B
 * return at 1:00 and are put off until 2:00. They keep their rank of 1:00. C then returns at 2:00, sees two calls of an
 * earlier rank still waiting, and books 3:00. Every job moves once, and none overtakes another.
 *
 * @param groups in order of their first due time
 * @param reserved units that are set aside for jobs that are under way
 * @param lastParked the latest job that was put off for only a moment
 */
public record Line(
        List<Group> groups, Spending reserved, @Nullable Parked lastParked) {
    public static final Line EMPTY = new Line(List.of(), Spending.NONE, null);

    /** The most calls in one line. A further one is held back all the same, but books no turn. */
    public static final int MAX_CALLS = 1_000_000;

    /** A call whose turn would be further off than this books none either. */
    public static final long LONGEST_WAIT = 366 * 86_400_000L;

    /** How long after its due time a job that has not come back still has its rank. */
    static final long KEPT = 3_600_000;

    /** A job that is put off for no longer than this is not overtaken, even by one for which there is room. */
    public static final long MOMENT = 2_000;

    /** Behind more held jobs than this, one that fits goes. To keep strict order would put off a whole backlog. */
    public static final int FEW = 100;

    /** Moves are counted in a circle of so many, so that a full line always has two groups that can be joined. */
    public static final int MOVES_TOLD_APART = 64;

    private static final int MAX_GROUPS = 128;

    /** A job's rank, and when it is due. */
    public record Parked(long rank, long due) {}

    /**
     * The calls that one call must let go first.
     *
     * @param lastDue when the last of them is due; long ago if there is none
     */
    public record Ahead(long units, long lastDue) {}

    /**
     * Those ahead of a newcomer: every group that is due while the newcomer would take room from it. Letting one group
     * go first delays the newcomer, which may bring the next group within its reach.
     *
     * @param lapsedBefore a turn that was due before this and has not been claimed no longer counts
     * @param horizonBehind for a number of units ahead, until when the newcomer would then take room
     */
    public Ahead aheadOfNewcomer(long now, long lapsedBefore, LongUnaryOperator horizonBehind) {
        long units = reserved.total(now);
        long lastDue = 0;
        long horizon = 0;
        for (Group group : groups) {
            if (group.firstDue() > lastDue && group.firstDue() >= horizon) {
                horizon = horizonBehind.applyAsLong(units);
                if (group.firstDue() >= horizon) {
                    break;
                }
            }
            units += group.units() - group.unitsDueBefore(lapsedBefore);
            lastDue = Math.max(lastDue, group.lastDue());
        }
        return new Ahead(units, lastDue);
    }

    /**
     * Those ahead of a job that comes back. Those that were due before it have had their chance, so if it is on
     * time, only the ones of an earlier rank that have been put off count.
     *
     * @param place finds the job's own group; the line may list it there with a later rank than it goes by
     */
    public Ahead aheadOf(long rank, Turn.Place place, long due, long now) {
        long units = reserved.total(now);
        long lastDue = 0;
        boolean early = now < due;
        for (Group group : groups) {
            long before = group.unitsRankedBefore(rank);
            if (group.has(place, due)) {
                units += early ? Math.max(0, before - group.unitsDueBefore(now)) : 0;
            } else if (before > 0 && group.lastDue() >= Math.min(due, now)) {
                units += before;
                // A job that is woken early after a release does not wait for those that nobody has woken.
                lastDue = early || group.lastRank() >= rank ? lastDue : Math.max(lastDue, group.lastDue());
            }
        }
        return new Ahead(units, lastDue);
    }

    /** The units that are due from one instant up to another. */
    public long unitsDue(long from, long before) {
        return groups.stream()
                .mapToLong(group -> group.unitsDueBefore(before) - group.unitsDueBefore(from))
                .sum();
    }

    /** When a job of this rank may go without overtaking one that was put off for a moment; possibly in the past. */
    public long behindParked(long rank) {
        return lastParked != null && lastParked.rank < rank ? lastParked.due + 1 : 0;
    }

    /**
     * The rank for a job that is booked again. A newcomer's rank is its due time, so a job that moves up into a freed
     * place takes that time too, or the next newcomer would rank before it. It never passes a waiting job this way.
     */
    public long rankAt(long rank, long due) {
        boolean movesUp = due < rank
                && groups.stream().noneMatch(group -> group.lastRank() >= due && group.unitsRankedBefore(rank) > 0);
        return movesUp ? due : rank;
    }

    public Line book(Turn.Place place, long due, boolean momentary, long now) {
        Group added = Group.of(place, due);
        List<Group> more = live(now);
        int at = more.size();
        while (at > 0 && more.get(at - 1).firstDue() > due) {
            at--;
        }
        int before = neighbourBefore(more, at, place.moves());
        if (before >= 0
                && (more.get(before).leadsInto(added) || more.get(before).has(place, due))) {
            more.set(before, more.get(before).plus(added));
        } else {
            more.add(at, added);
        }
        if (more.size() > MAX_GROUPS) {
            joinClosestNeighbours(more);
        }
        return new Line(List.copyOf(more), reserved, momentary ? new Parked(place.rank(), due) : lastParked);
    }

    /** The index of the nearest group before an index whose calls have moved as often; or -1. */
    private static int neighbourBefore(List<Group> groups, int index, int moves) {
        int before = index - 1;
        while (before >= 0 && groups.get(before).moves() != moves) {
            before--;
        }
        return before;
    }

    /** A group's turns are taken to be evenly spread, so it joins the two that put the fewest calls in the shortest time. */
    private static void joinClosestNeighbours(List<Group> groups) {
        int best = -1;
        long least = Long.MAX_VALUE;
        for (int i = 1; i < groups.size(); i++) {
            int before = neighbourBefore(groups, i, groups.get(i).moves());
            long blur = before < 0 ? Long.MAX_VALUE : groups.get(before).blurWith(groups.get(i));
            if (blur < least) {
                least = blur;
                best = i;
            }
        }
        int before = neighbourBefore(groups, best, groups.get(best).moves());
        groups.set(before, groups.get(before).plus(groups.remove(best)));
    }

    public Line leave(Turn.Place place, long due, long now) {
        List<Group> fewer = live(now);
        for (int i = 0; i < fewer.size(); i++) {
            if (fewer.get(i).has(place, due)) {
                fewer.set(i, fewer.get(i).without(place));
                break;
            }
        }
        fewer.removeIf(group -> group.calls() == 0);
        return new Line(List.copyOf(fewer), reserved, fewer.isEmpty() ? null : lastParked);
    }

    private List<Group> live(long now) {
        List<Group> live = new ArrayList<>(groups);
        live.removeIf(group -> group.lastDue() + KEPT <= now);
        return live;
    }

    /** Sets units aside until an instant, or with a negative number gives them back. */
    public Line reserve(long units, long until, long now) {
        return new Line(groups, reserved.plus(units, until, 0, now), lastParked);
    }

    public boolean isEmpty() {
        return groups.isEmpty() && reserved.cells().isEmpty();
    }

    public boolean isFull(long now) {
        return length(now) >= MAX_CALLS;
    }

    /** What the waiting calls cost. */
    public long units() {
        return groups.stream().mapToLong(Group::units).sum();
    }

    /** How many calls are waiting. */
    public long length(long now) {
        return live(now).stream().mapToLong(Group::calls).sum();
    }

    /** When the last of them is due; long ago if there is none. */
    public long lastDue() {
        long last = 0;
        for (Group group : groups) {
            last = Math.max(last, group.lastDue());
        }
        return last;
    }

    long expiresAt() {
        return Math.max(groups.isEmpty() ? 0 : lastDue() + KEPT, reserved.end());
    }
}
