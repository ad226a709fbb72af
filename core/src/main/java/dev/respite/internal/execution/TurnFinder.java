package dev.respite.internal.execution;

import dev.respite.internal.state.Charge;
import dev.respite.internal.state.Count;
import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.LearnedRate;
import dev.respite.internal.state.Line;
import dev.respite.internal.state.SlidingLog;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the first moment at which a call fits all its limits without taking the place of a call that is ahead of it. */
final class TurnFinder {
    /** The longest and the shortest that an unclaimed turn keeps newcomers out. Between them, a quarter of a window. */
    private static final long LONGEST_GRACE = 3_600_000;

    private static final long SHORTEST_GRACE = 2_000;

    /**
     * A call's turn.
     *
     * @param binding the limit that makes it wait longest; null if that is a hold, or if it need not wait
     * @param units what the binding limit must have room for: the call, and those ahead of it
     */
    record Found(long at, @Nullable Draw binding, long units) {}

    private final Draft draft;
    private final List<Draw> draws;
    private final Bookings bookings;
    private final long calls;
    private final long now;

    TurnFinder(Draft draft, List<Draw> draws, Bookings bookings, long calls, long now) {
        this.draft = draft;
        this.draws = draws;
        this.bookings = bookings;
        this.calls = calls;
        this.now = now;
    }

    Found find(Map.@Nullable Entry<Key, Hold> hold) {
        long firstCall = calls > 1 ? new TurnFinder(draft, draws, bookings, 1, now).find(hold).at : Long.MAX_VALUE;
        Found found = new Found(
                hold == null
                        ? now
                        : afterHold(
                                Draw.lineFor(hold.getKey(), draws),
                                hold.getValue().until()),
                null,
                0);
        // A later turn in one limit can put the call behind more bookings in another, so look again if it has moved.
        for (int pass = 0; pass < 2; pass++) {
            for (Draw draw : draws) {
                // One account's hold does not stop the others from using an app-wide limit meanwhile.
                boolean stopped = hold != null
                        && (hold.getKey().isAppWide() || !draw.key().isAppWide());
                long earliest = hold != null && stopped ? hold.getValue().until() : now;
                Found own = turnIn(draw, Math.max(earliest, idleUntil(draw, Math.min(firstCall, found.at))), found.at);
                found = own != null && own.at > found.at ? own : found;
            }
            if (found.at == now || draws.size() < 2) {
                break;
            }
        }
        return spacedOut(found);
    }

    /**
     * A long limit may give many turns at once that a shorter one of the same scope lets go only by and by. Booked
     * together, a group's 20 messages a minute would seem to fill a bot's 30 a second, and hold other chats back.
     */
    private Found spacedOut(Found found) {
        Draw binding = found.binding;
        if (binding == null || !bookings.isNewcomer()) {
            return found;
        }
        long at = found.at;
        for (Draw draw : draws) {
            long window = draw.count().window(draw.charge());
            if (draw.count() instanceof SlidingLog
                    && draw.charge().cost() > 0
                    && draw.key().equals(binding.line())
                    && window < binding.count().window(binding.charge())) {
                long justBefore = draft.state(draw.key()).line().unitsDue(found.at - window, found.at);
                at = Math.max(at, draw.count().turnAt(draw.charge(), need(draw, justBefore), found.at));
            }
        }
        return new Found(at, binding, found.units);
    }

    /** With no count to go by, the held calls follow each other a millisecond apart. */
    private long afterHold(Key key, long until) {
        if (draws.stream().anyMatch(draw -> draw.isLearnedRate() && draw.key().equals(key))) {
            return until;
        }
        Line line = draft.state(key).line();
        if (bookings.isNewcomer()) {
            return Math.max(
                    until,
                    line.aheadOfNewcomer(now, now, units -> until + Line.MOMENT).lastDue() + 1);
        }
        return until + bookings.aheadIn(key, line).units() / bookings.unitsIn(key);
    }

    /**
     * If another limit keeps an account's whole line waiting, what its own limit offers until then goes unused.
     *
     * @param firstCall the earliest that the first of the calls asked about can go
     */
    private long idleUntil(Draw draw, long firstCall) {
        if (!bookings.isNewcomer() || draw.line().type() != Key.Type.ACCOUNT) {
            return 0;
        }
        Line line = draft.state(draw.line()).line();
        return line.groups().isEmpty() ? 0 : Math.min(line.groups().getFirst().firstDue(), firstCall);
    }

    /** Null if the call fits this limit at {@code from}. */
    private @Nullable Found turnIn(Draw draw, long from, long notBefore) {
        Charge charge = draw.charge();
        if (charge.cost() == 0 || draw.isColdStart()) {
            return null;
        }
        Count count = draw.count();
        Line line = draft.state(draw.line()).line();
        Line.Ahead ahead;
        if (count instanceof LearnedRate rate) {
            ahead = new Line.Ahead(rate.numbers().ahead(bookings.numberIn(draw.key(), rate.numbers())), 0);
        } else if (line.isEmpty() || bookings.hasReserved(draw.key())) {
            ahead = new Line.Ahead(0, 0);
        } else if (bookings.isNewcomer()) {
            ahead = line.aheadOfNewcomer(
                    now,
                    now - grace(count, charge),
                    units -> count.horizon(charge, Math.max(notBefore, draw.turnAt(need(draw, units), from, now))));
        } else {
            ahead = bookings.aheadIn(draw.line(), line);
        }
        long units = need(draw, ahead.units());
        long at = draw.turnAt(units, from, now);
        // A call that only reservations keep out may get what they leave unused, so it looks again when they end.
        long reserved = Math.min(line.reserved().total(now), ahead.units());
        if (at > from && reserved > 0 && draw.turnAt(need(draw, ahead.units() - reserved), from, now) <= from) {
            at = Math.min(at, Math.max(line.reserved().end(), from + 1));
        }
        // In an account's or a tenant's line, a call that has been held never goes before those ahead of it, even if
        // there is room. A newcomer for which there is room does.
        if (!draw.line().isAppWide() && (at > from || !bookings.isNewcomer())) {
            at = Math.max(
                    at,
                    ahead.lastDue() + (draw.share() == null ? 1 : draw.share().gap()));
        }
        return at <= from ? null : new Found(at, draw, units);
    }

    /** How long after it was due an unclaimed turn still keeps newcomers out. */
    static long grace(Count count, Charge charge) {
        return Math.max(SHORTEST_GRACE, Math.min(count.window(charge) / 4, LONGEST_GRACE));
    }

    /** A line counts in the units of its scope's dearest budget, so they are scaled to this one's. Numbers need no scaling. */
    private long need(Draw draw, long unitsAhead) {
        int cost = draw.charge().cost();
        return (draw.isLearnedRate() ? unitsAhead : unitsAhead * cost / bookings.unitsIn(draw.key())) + cost * calls;
    }
}
