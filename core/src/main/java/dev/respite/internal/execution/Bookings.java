package dev.respite.internal.execution;

import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.state.DailyTotal;
import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.Line;
import dev.respite.internal.state.Numbers;
import dev.respite.internal.state.Turn;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call's places in the lines: what it has booked or reserved, and the steps that change that. */
final class Bookings {
    /** How long a reservation lasts if its job neither uses it nor gives it back. */
    static final long RESERVATION = 15 * 60_000;

    /** How late a job may be for its turn and still not be overtaken by a new one of its account. */
    private static final long QUEUE_LAG = 60_000;

    private final Draft draft;
    private final Footprint call;
    private final List<Draw> draws;
    private final @Nullable Turn turn;

    /**
     * Its order among held calls; 0 for a newcomer. It goes by this in every line, even one that lists it later. If two
     * jobs could rank one way in one line and the other way in another, each would wait for the other for ever.
     */
    private final long rank;

    private final long now;

    Bookings(Draft draft, Footprint call, List<Draw> draws, @Nullable Turn turn, long earlierRank, long now) {
        this.draft = draft;
        this.call = call;
        this.draws = draws;
        this.now = now;
        this.turn = turn;
        this.rank = turn == null ? earlierRank : turn.firstRank().orElse(earlierRank);
    }

    boolean isNewcomer() {
        return rank == 0;
    }

    long rank() {
        return isNewcomer() ? now : rank;
    }

    @Nullable
    Turn turn() {
        return turn;
    }

    /** Whether its job has set aside all that the call needs in a scope. */
    boolean hasReserved(Key key) {
        return reservedIn(key) >= unitsIn(key);
    }

    private int reservedIn(Key key) {
        Turn.Place place = turn != null && turn.reserved() ? turn.placeIn(key) : null;
        return place == null ? 0 : place.units();
    }

    private Turn.Place placeIn(Key key) {
        Turn.Place place = turn == null ? null : turn.placeIn(key);
        return place == null ? new Turn.Place(key, 0, rank, 0) : place;
    }

    /** Those that a call that is no newcomer must let go first. */
    Line.Ahead aheadIn(Key key, Line line) {
        Line.Ahead ahead = line.aheadOf(rank, placeIn(key), turn == null || turn.reserved() ? now : turn.due(), now);
        return new Line.Ahead(Math.max(0, ahead.units() - reservedIn(key)), ahead.lastDue());
    }

    /** The number that the call holds or would get in a scope's learned rate. */
    long numberIn(Key key, Numbers numbers) {
        return numbering().numberIn(key, numbers);
    }

    private Numbering numbering() {
        return new Numbering(draft, call, draws, turn, isNewcomer(), now);
    }

    /** What the call counts for in a scope's line: its cost in the dearest budget there. */
    int unitsIn(Key key) {
        int units = 1;
        for (Draw draw : draws) {
            boolean isBudget = !draw.isColdStart() && !draw.isLearnedRate();
            units = isBudget && (draw.key().equals(key) || draw.line().equals(key))
                    ? Math.max(units, draw.charge().cost())
                    : units;
        }
        return units;
    }

    /** When the call may go without overtaking a job of its own account and route that is about to come back. */
    long behindParked() {
        if (call.job().isEmpty()
                || (turn != null && turn.reserved())
                || draws.stream().anyMatch(Draw::isLearnedRate)) {
            return 0;
        }
        long behind = draft.state(call.route()).line().behindParked(isNewcomer() ? Long.MAX_VALUE : rank);
        return isNewcomer() && ownLines().anyMatch(this::hasFewOverdue) ? Math.max(behind, now + 1) : behind;
    }

    /** A call to one chat or channel keeps its order only with calls to the same, not with all of its account's. */
    private Stream<Line> ownLines() {
        boolean hasTarget = Rulebook.isOneTargets(call.route().bucket());
        return Stream.concat(Stream.of(call.route()), draws.stream().map(Draw::line))
                .filter(key -> !key.isAppWide() && (!hasTarget || Rulebook.isOneTargets(key.bucket())))
                .map(key -> draft.state(key).line());
    }

    /** A queue that is behind may run a new job before one whose turn has come. Sent back, it lands behind that one. */
    private boolean hasFewOverdue(Line line) {
        return !line.isEmpty() && line.unitsDue(now - QUEUE_LAG, now + 1) > 0 && line.length(now) <= Line.FEW;
    }

    /**
     * Books a turn in place of the one that the call had.
     *
     * @param binding the scope that makes it wait
     * @param momentary whether later calls of its account and route must wait behind it even if there is room for them
     * @return null if the line is full
     */
    @Nullable
    Turn book(long due, Key binding, boolean momentary) {
        giveUp();
        if (draft.state(binding).line().isFull(now)) {
            return null;
        }
        Set<Key> lines = new LinkedHashSet<>(List.of(binding));
        if (momentary && !call.job().isEmpty()) {
            lines.add(call.route());
        }
        // A call that is put off for a moment on its own route does not yet know its real turn. It keeps the places
        // that it has in other lines, and takes no new ones, which would hold others back for nothing. Only a
        // refused call takes back its place at the front of a learned rate.
        boolean brief = momentary && binding.equals(call.route());
        limitedScopes(Draw::line).stream()
                .filter(key -> !brief || hasPlaceIn(key) || numbering().isAtTheFrontOf(key))
                .forEach(lines::add);
        List<Turn.Place> places = new ArrayList<>();
        for (Key key : lines) {
            // Its rank in another line would hold back calls that are not waiting for what this one is waiting for.
            boolean keepsRank = !isNewcomer() && (brief || key.equals(binding) || key.equals(call.route()));
            Turn.Place place = new Turn.Place(
                    draft.state(key).key(),
                    unitsIn(key),
                    keepsRank ? draft.state(key).line().rankAt(rank, due) : due,
                    keepsRank ? (placeIn(key).moves() + 1) % Line.MOVES_TOLD_APART : 0,
                    numbering().use(key, false));
            draft.change(key, state -> state.with(state.line().book(place, due, momentary, now)));
            places.add(place);
        }
        return keep(new Turn(call.route().bucket(), due, false, List.copyOf(places)));
    }

    private boolean hasPlaceIn(Key key) {
        return turn != null && turn.placeIn(key) != null;
    }

    private Set<Key> limitedScopes(Function<Draw, Key> scopeOf) {
        Set<Key> scopes = new LinkedHashSet<>();
        for (Draw draw : draws) {
            boolean limited = !(draw.count() instanceof DailyTotal)
                    || draw.charge().terms().limit() > 0;
            if (limited && !draw.isColdStart() && draw.charge().cost() > 0) {
                scopes.add(scopeOf.apply(draw));
            }
        }
        return scopes;
    }

    /** Sets the call's whole cost aside for its job, in place of the turn that it had. */
    void reserve() {
        serveNumbers();
        giveUp();
        List<Turn.Place> places = new ArrayList<>();
        for (Key key : limitedScopes(Draw::key)) {
            places.add(new Turn.Place(key, unitsIn(key), rank(), 0));
            draft.change(key, state -> state.with(state.line().reserve(unitsIn(key), now + RESERVATION, now)));
        }
        if (!places.isEmpty()) {
            keep(new Turn(call.route().bucket(), now + RESERVATION, true, List.copyOf(places)));
        }
    }

    /**
     * The call goes. A job that was held at another of its calls keeps its turn for that one.
     *
     * @return what it has used of a reservation, if its job has one
     */
    @Nullable
    SpentReservation use() {
        serveNumbers();
        if (turn != null && turn.reserved()) {
            return spendReserved(turn);
        }
        if (turn != null && turn.route().equals(call.route().bucket())) {
            giveUp();
        }
        return null;
    }

    private void serveNumbers() {
        for (Draw draw : draws) {
            if (draw.isLearnedRate()) {
                numbering().use(draw.key(), true);
            }
        }
    }

    private SpentReservation spendReserved(Turn reservation) {
        Set<Key> drawnOn = limitedScopes(Draw::key);
        List<Turn.Place> left = new ArrayList<>();
        List<Turn.Place> used = new ArrayList<>();
        for (Turn.Place place : reservation.places()) {
            int spent = drawnOn.contains(place.key()) ? Math.min(place.units(), unitsIn(place.key())) : 0;
            if (spent > 0) {
                used.add(new Turn.Place(place.key(), spent, place.rank(), 0));
                draft.change(place.key(), state -> state.with(state.line().reserve(-spent, reservation.due(), now)));
            }
            if (spent < place.units()) {
                left.add(new Turn.Place(place.key(), place.units() - spent, place.rank(), 0));
            }
        }
        // It stays even with nothing left, since a call that is never sent gives its part back.
        keep(new Turn(reservation.route(), reservation.due(), true, List.copyOf(left)));
        return new SpentReservation(
                call.job(), new Turn(reservation.route(), reservation.due(), true, List.copyOf(used)));
    }

    private void giveUp() {
        if (turn != null) {
            leaveLines(draft, turn, now);
            keep(null);
        }
    }

    private @Nullable Turn keep(@Nullable Turn booked) {
        if (!call.job().isEmpty()) {
            draft.setTurn(call.job(), booked);
        }
        return booked;
    }

    static void leaveLines(Draft draft, Turn turn, long now) {
        for (Turn.Place place : turn.places()) {
            draft.change(
                    place.key(),
                    state -> state.with(
                            turn.reserved()
                                    ? state.line().reserve(-place.units(), turn.due(), now)
                                    : state.line().leave(place, turn.due(), now)));
        }
    }
}
