package dev.respite.internal.execution;

import dev.respite.internal.execution.Admission.Denial;
import dev.respite.internal.execution.Admission.Ticket;
import dev.respite.internal.state.Charge;
import dev.respite.internal.state.DailyTotal;
import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.Line;
import dev.respite.internal.state.Turn;
import dev.respite.limit.Block;
import dev.respite.limit.Estimate;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether one call may go, as a single step on the app's state. In order, it must pass: live blocks, room in
 * each budget behind those ahead of it, the probe of each lapsed block, and the caps on calls in flight. Only a call that
 * passes them all takes anything. One that does not books a turn, if it is sure to come back.
 */
final class Decision {
    /** How long to tell a caller to wait for replies that are on their way. */
    static final long SHORT_WAIT = 1_000;

    private final Footprint call;
    private final Ask ask;
    private final Draft draft;
    private final long now;
    private final List<Draw> draws;
    private final Bookings bookings;
    private final Holds holds;

    Decision(Footprint call, Ask ask, Draft draft, long now) {
        this.call = call;
        this.ask = ask;
        this.draft = draft;
        this.now = now;
        this.holds = Holds.on(call.scopes(), draft::glance, now);
        this.draws = Draw.of(call.charges(), draft, now);
        Turn turn = call.job().isEmpty() ? ask.turn() : draft.turn(call.job());
        if (call.tenantWeight() > 0) {
            draws.replaceAll(draw -> FairShare.appliesTo(draw)
                    ? new Draw(draw.charge(), draw.count(), new FairShare(draft, draw, call, ask.calls(), turn, now))
                    : draw);
        }
        this.bookings = new Bookings(draft, call, draws, turn, ask.rank(), now);
    }

    Admission make() {
        if (ask.mode() == Ask.Mode.FORCE) {
            return take(Map.of());
        }
        draws.forEach(draw -> draw.requireAffordable(call.call()));
        TurnFinder.Found turn = findTurn();
        Draw binding = turn.binding();
        Map.Entry<Key, Hold> live = holds.live();
        if (live != null) {
            return holdBack(
                    live.getValue().toBlock(live.getKey()),
                    turn.at(),
                    binding == null ? Draw.lineFor(live.getKey(), draws) : binding.line());
        }
        if (binding != null) {
            return noRoom(binding, turn);
        }
        if (ask.mode() == Ask.Mode.RESERVE) {
            bookings.reserve();
            recordShares(false, null, draw -> true);
            return Ticket.free(now);
        }
        Denial denial = repliesInTheWay();
        if (denial != null) {
            return denial;
        }
        long behind = bookings.behindParked();
        if (behind > now && draft.state(call.route()).line().length(now) <= Line.FEW) {
            return holdBack(wait(behind, call.route(), "turn", Basis.GUESS), behind, call.route(), true);
        }
        return ask.mode() == Ask.Mode.TAKE ? take(holds.lapsed()) : Ticket.free(now);
    }

    private TurnFinder.Found findTurn() {
        return new TurnFinder(draft, draws, bookings, ask.calls(), now).find(holds.live());
    }

    /** When the last of the calls that are asked about would go. */
    Estimate estimate() {
        draws.forEach(draw -> draw.requireAffordable(call.call()));
        TurnFinder.Found turn = findTurn();
        Map.Entry<Key, Hold> live = holds.live();
        Draw binding = turn.binding();
        boolean sure = (live == null || live.getValue().basis() != Basis.GUESS)
                && holds.lapsed().isEmpty()
                && (binding == null || binding.isForeseeable())
                && draws.stream().anyMatch(draw -> draw.count().isExact(draw.charge()));
        return new Estimate(Instant.ofEpochMilli(turn.at()), !sure);
    }

    private Denial noRoom(Draw binding, TurnFinder.Found turn) {
        Charge charge = binding.charge();
        // A job is better off with a real turn. Any other caller would rather have the place that a reply may free.
        boolean mayWait = call.job().isEmpty() || ask.waits();
        if (mayWait
                && binding.line().equals(binding.key())
                && binding.count().mayFitAfterReplies(charge, turn.units(), now)) {
            return awaitReply(binding.key(), binding.rule());
        }
        if (ask.mode() == Ask.Mode.TAKE && binding.count() instanceof DailyTotal daily) {
            draft.change(binding.key(), state -> state.with(daily.afterHolding(charge, now), now));
        }
        return holdBack(
                wait(turn.at(), binding.key(), binding.rule(), binding.count().basis()), turn.at(), binding.line());
    }

    private @Nullable Denial repliesInTheWay() {
        for (Map.Entry<Key, Hold> lapsed : holds.lapsed().entrySet()) {
            if (lapsed.getValue().hasProbeOut(now)) {
                return awaitReply(lapsed.getKey(), lapsed.getValue().rule());
            }
        }
        for (Draw draw : draws) {
            long room = draw.count().flightRoom(draw.charge(), now);
            if (room < Long.MAX_VALUE
                    && room < draw.charge().cost() * (1L + ask.waitersAhead().applyAsInt(draw.key()))) {
                return awaitReply(draw.key(), draw.rule());
            }
        }
        return null;
    }

    private Denial awaitReply(Key key, String rule) {
        Block block = wait(now + SHORT_WAIT, key, rule, Basis.GUESS);
        Turn turn = bookings.turn();
        if (call.job().isEmpty() || ask.waits() || (turn != null && turn.reserved())) {
            return new Denial(block, false, now + SHORT_WAIT, key, turn);
        }
        return holdBack(block, now + SHORT_WAIT, call.route());
    }

    private Denial holdBack(Block block, long at, Key binding) {
        boolean momentary = at <= now + Line.MOMENT;
        return holdBack(block, momentary ? Math.max(at, bookings.behindParked()) : at, binding, momentary);
    }

    private Denial holdBack(Block block, long at, Key binding, boolean momentary) {
        Turn turn = bookings.turn();
        if (turn != null && stillHolds(turn, at)) {
            return booked(block, turn);
        }
        if (turn != null && turn.reserved() && at < turn.due()) {
            // To book a turn would give up the room that keeps the rest of the job whole.
            return booked(block, new Turn(turn.route(), at, true, turn.places()));
        }
        boolean comesBack = !call.job().isEmpty() || at - now <= ask.patience();
        boolean getsTurn = comesBack && at - now <= Line.LONGEST_WAIT;
        if (ask.mode() == Ask.Mode.PEEK || !getsTurn) {
            Block told = getsTurn ? withTurnAt(at, block) : block;
            return new Denial(told, false, at, null, call.job().isEmpty() ? turn : null);
        }
        Turn booked = bookings.book(at, binding, momentary);
        recordShares(false, binding, draw -> booked != null && booked.placeIn(draw.line()) != null);
        return booked == null ? new Denial(block, false, at, null, null) : booked(block, booked);
    }

    /** A job that asks again before its turn is given the same one, unless things have really changed. */
    private boolean stillHolds(Turn turn, long at) {
        long tolerance = Math.max(Line.MOMENT, (turn.due() - now) / 10);
        Map.Entry<Key, Hold> live = holds.live();
        boolean blockedLonger = live != null && live.getValue().until() > turn.due();
        return !turn.reserved() && now < turn.due() && Math.abs(at - turn.due()) <= tolerance && !blockedLonger;
    }

    private static Denial booked(Block block, Turn turn) {
        return new Denial(withTurnAt(turn.due(), block), false, turn.due(), null, turn);
    }

    private static Block withTurnAt(long at, Block block) {
        Instant due = Instant.ofEpochMilli(at);
        Instant until = block.until().isAfter(due) ? due : block.until();
        return new Block(block.kind(), until, due, block.scope(), block.rule(), block.basis());
    }

    private void recordShares(boolean went, @Nullable Key binding, Predicate<Draw> hasPlace) {
        for (Draw draw : draws) {
            FairShare share = draw.share();
            if (share != null && hasPlace.test(draw)) {
                share.record(went, draw.line().equals(binding) || draw.key().equals(binding));
            }
        }
    }

    private static Block wait(long until, Key key, String rule, Basis basis) {
        return Hold.of(Kind.WAIT, rule, basis, until, 0, until).toBlock(key);
    }

    private Ticket take(Map<Key, Hold> lapsed) {
        Map<Key, Hold> probes = new HashMap<>(0);
        lapsed.forEach((key, hold) -> {
            probes.put(key, hold.withProbeOut(now));
            draft.change(key, state -> state.withHold(hold.withProbeOut(now)));
        });
        List<Charge> charges = new ArrayList<>(draws.size());
        for (Draw draw : draws) {
            charges.add(draw.charge());
            draft.change(
                    draw.key(),
                    state -> state.withHold(state.hold(now)).with(draw.count().take(draw.charge(), now), now));
        }
        SpentReservation reserved = bookings.use();
        recordShares(true, null, draw -> true);
        return new Ticket(now, probes, charges, bookings.rank(), reserved);
    }
}
