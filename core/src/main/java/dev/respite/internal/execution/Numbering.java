package dev.respite.internal.execution;

import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.LearnedRate;
import dev.respite.internal.state.Numbers;
import dev.respite.internal.state.ScopeState;
import dev.respite.internal.state.Turn;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One call's {@link Numbers} in the learned rates that it draws on. */
record Numbering(
        Draft draft,
        Footprint call,
        List<Draw> draws,
        @Nullable Turn turn,
        boolean newcomer,
        long now) {
    /** The number that the call holds or would get. */
    long numberIn(Key key, Numbers numbers) {
        return isAtTheFrontOf(key)
                ? numbers.front(callerIn(key))
                : numbers.of(callerIn(key), heldIn(key), turn != null && turn.placeIn(key) != null);
    }

    /** A call that has just been refused was at the front of each of its rates, and stays there. So does a job under way. */
    boolean isAtTheFrontOf(Key key) {
        return (turn == null ? !newcomer : turn.reserved()) && drawOn(key) != null;
    }

    /** Serves the number of a call that goes, or returns the one that a waiting call is to hold. */
    long use(Key key, boolean goes) {
        if (!(draft.state(key).count(LearnedRate.NAME, now) instanceof LearnedRate rate)) {
            return Numbers.NONE;
        }
        if (!goes && key.isAppWide() && tenantHas(this::isBlocked)) {
            // Its lane is left to stall, so that the other tenants do not wait for calls that cannot go.
            return heldIn(key);
        }
        Numbers.Caller caller = callerIn(key);
        long number = numberIn(key, rate.numbers());
        draft.change(key, state -> state.with(rate.with(caller, number, goes), now));
        return rate.numbers().toHold(caller, number);
    }

    private long heldIn(Key key) {
        Turn.Place place = turn == null ? null : turn.placeIn(key);
        return place == null ? Numbers.NONE : place.number();
    }

    /** Tenants share only the app's rate. An account's calls keep one order, whoever they are for. */
    private Numbers.Caller callerIn(Key key) {
        Draw draw = drawOn(key);
        int cost = draw == null ? 1 : draw.charge().cost();
        if (!key.isAppWide() || call.tenantWeight() == 0) {
            return new Numbers.Caller("", 1, cost, !newcomer);
        }
        boolean stillWaiting = !newcomer
                || tenantHas(state -> isBlocked(state) || !state.line().isEmpty());
        return new Numbers.Caller(call.call().tenant(), call.tenantWeight(), cost, stillWaiting);
    }

    private @Nullable Draw drawOn(Key key) {
        for (Draw draw : draws) {
            if (draw.isLearnedRate() && draw.key().equals(key)) {
                return draw;
            }
        }
        return null;
    }

    private boolean isBlocked(ScopeState state) {
        Hold hold = state.hold();
        return hold != null && hold.isLive(now);
    }

    private boolean tenantHas(Predicate<ScopeState> condition) {
        return call.scopes().stream()
                .filter(key -> key.type() == Key.Type.TENANT)
                .map(draft::glance)
                .anyMatch(state -> state != null && condition.test(state));
    }
}
