package dev.respite.internal.execution;

import dev.respite.internal.state.Charge;
import dev.respite.internal.state.Count;
import dev.respite.internal.state.Demand;
import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.Line;
import dev.respite.internal.state.ScopeState;
import dev.respite.internal.state.TenantUse;
import dev.respite.internal.state.Turn;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One tenant's share of one app-wide limit.
 *
 * <p>A tenant within its fair share may use all that is left, and waits in the limit's own line. One over it waits in a
 * line of its own, behind three things: that first line, the shares of the other tenants with a backlog, and a reserve
 * for those who have yet to call.
 *
 * <p>Say a window takes 1,000 calls, and small tenants made 50 in the last. A tenant with a backlog then gets 750 within
 * a minute or so. It leaves the 50, and a cushion of a fifth of the limit, which shrinks to nothing as the window runs out. So its
 * next 200 calls get turns spread over the window, and nothing is wasted. If a second tenant has a backlog too, each of
 * its calls counts as two.
 */
final class FairShare {
    /** However many tenants there are, one that asks for no more than this part of a window is within its share. */
    private static final double LEAST_SHARE = 1.0 / 32;

    private static final double CUSHION = 0.2;

    /** The cushion is gone when this much of the window is, which leaves the last turns time to be used. */
    private static final double CUSHION_ENDS = 0.99;

    /** The most milliseconds between a backlog's turns as a window opens. In one burst they would occupy every worker. */
    private static final long SPACING = 100;

    /** How many calls beyond its share a tenant sends at full speed, before they are spaced like that too. */
    private static final long BURST = 32;

    /** A rolling limit has no end to shrink a cushion towards, so a small one stays for good. */
    private static final int ROLLING_RESERVE_PERCENT = 4;

    /** Tenants within their share are never expected to take more than this part of a window. */
    private static final double MOST_EXPECTED = 0.9;

    private final Draft draft;
    private final Charge charge;
    private final Count count;
    private final String tenant;
    private final double weight;
    private final long now;
    private final Key tenantKey;
    private final Demand demand;
    private final TenantUse use;
    private final boolean firstInWindow;

    /** False if the call has been counted as demand before, when it booked its turn. */
    private final boolean asksAnew;

    private final boolean overShare;

    /** Whether it has come back at the turn that it was given. */
    private final boolean onTime;

    /** Takes how many such calls are asked about at once, which is more than one only for an estimate. */
    FairShare(Draft draft, Draw draw, Footprint call, long calls, @Nullable Turn turn, long now) {
        this.draft = draft;
        this.charge = draw.charge();
        this.count = draw.count();
        this.tenant = call.call().tenant();
        this.weight = call.tenantWeight();
        this.now = now;
        this.tenantKey = Key.tenant(tenant, charge.key().bucket());

        Count stored = draft.state(charge.key()).count(Demand.nameFor(count.name()), now);
        demand = stored instanceof Demand known ? at(known, now) : Demand.none(count.name(), now, windowEnd(now));
        ScopeState own = draft.state(tenantKey);
        TenantUse soFar =
                own.count(count.name(), now) instanceof TenantUse known && known.windowStart() == demand.start()
                        ? known
                        : null;
        firstInWindow = soFar == null;
        use = soFar == null ? TenantUse.none(count.name(), demand) : soFar;

        boolean inOwnLine = turn != null && turn.placeIn(tenantKey) != null;
        onTime = turn != null && inOwnLine && turn.due() <= now;
        asksAnew = !inOwnLine && (turn == null || turn.placeIn(charge.key()) == null);
        boolean hasBacklog = own.line().lastDue() > now;
        // On its route it may be waiting behind that backlog, which must then not wait for it in the first line.
        boolean behindBacklog = hasBacklog && turn != null && turn.waitsFor(call.route());
        overShare = inOwnLine || behindBacklog || (asksAnew && (use.overShare() || hasBacklog || asksTooMuch(calls)));
    }

    /** Whether calls that name a tenant share this limit. */
    static boolean appliesTo(Draw draw) {
        return draw.key().isAppWide()
                && draw.charge().cost() > 0
                && draw.count().capacityPerWindow(draw.charge()) > 0;
    }

    /** Replies move the end of a reported window a little, which does not make it another window. */
    private Demand at(Demand known, long instant) {
        long end = windowEnd(instant);
        if (!count.refillsAtOnce()) {
            return instant < known.end() ? known : known.next(instant, end);
        }
        return end - known.end() < count.window(charge) / 2 ? known.endingAt(end) : known.next(instant, end);
    }

    private long windowEnd(long at) {
        return count.refillsAtOnce() ? count.horizon(charge, at) : at + count.window(charge);
    }

    /** It allows for one tenant more than has been seen, or the first to call would have it all. */
    private long fairShare() {
        double all = Math.max(demand.lastWeight(), demand.weight() + (firstInWindow ? weight : 0)) + 1;
        return Math.max(charge.cost(), (long) (count.capacityPerWindow(charge) * Math.max(LEAST_SHARE, weight / all)));
    }

    /** The fair share is one of this window, so little of it may be booked ahead in the next. */
    private boolean asksTooMuch(long calls) {
        return use.asked() + calls * charge.cost() > fairShare()
                || use.asked() - use.used() > count.capacityPerWindow(charge) * LEAST_SHARE;
    }

    /** The scope in whose line the call waits. */
    Key line() {
        return overShare ? tenantKey : charge.key();
    }

    /** As {@link Count#turnAt}, for so many units of this tenant's. */
    long turnAt(long units, long from) {
        if (!overShare) {
            return count.turnAt(charge, units, from);
        }
        // Tenants that have had the same would each wait for the others, so one that is here at its turn goes first.
        return onTime && turnAmongBacklogs(units, from, false) <= from ? from : turnAmongBacklogs(units, from, true);
    }

    private long turnAmongBacklogs(long units, long from, boolean inRotation) {
        Demand then = at(demand, from);
        long sameWindow = units + othersMeanwhile(then, units, inRotation, behind -> behind);
        long inThisWindow = turnBehindFirstLine(then, sameWindow, from);
        if (inThisWindow < then.end()) {
            return inThisWindow;
        }
        // Who is ahead or behind matters only until the window ends.
        double room = Math.max(
                0, count.capacityPerWindow(charge) - count.level(charge, from).used());
        long later = units + othersMeanwhile(then, units, inRotation, behind -> Math.clamp(behind, 0, room));
        return Math.max(then.end(), turnBehindFirstLine(then, later, from));
    }

    /**
     * What the other tenants with a backlog get while this one gets so many more units. One that has had less of this
     * window catches up. One that has had more stands back.
     *
     * @param inRotation whether those that were served longer ago also go first in the round of this tenant's last call
     */
    private long othersMeanwhile(Demand then, long units, boolean inRotation, DoubleUnaryOperator catchingUp) {
        long used = then.start() == demand.start() ? use.used() : 0;
        boolean goesFirst = inRotation;
        double others = 0;
        for (Demand.Backlog other : then.backlogs()) {
            if (other.tenant().equals(tenant)) {
                goesFirst = false;
                continue;
            }
            double ratio = other.weight() / weight;
            double behind = used * ratio - other.used();
            double due = (goesFirst ? units : units - charge.cost()) * ratio + catchingUp.applyAsDouble(behind);
            others += Math.clamp(due, 0, (double) other.waiting());
        }
        return (long) others;
    }

    private long turnBehindFirstLine(Demand then, long units, long from) {
        Line first = draft.state(charge.key()).line();
        long ahead = first.aheadOfNewcomer(
                        now,
                        now - TurnFinder.grace(count, charge),
                        before -> count.horizon(charge, turnBeyondReserve(then, before + units, from)))
                .units();
        return turnBeyondReserve(then, ahead + units, from);
    }

    private long turnBeyondReserve(Demand then, long units, long from) {
        if (!count.refillsAtOnce()) {
            return turnOnRollingLimit(then, units, from);
        }
        long capacity = count.capacityPerWindow(charge);
        long expected = (long) Math.min((double) then.modestPerWindow(), MOST_EXPECTED * capacity);
        long window = count.window(charge);
        long start = count.horizon(charge, from) - window;
        long room =
                Math.max(0, charge.usable(capacity) - count.level(charge, from).used());
        long stillExpected =
                Math.min(expected * (start + window - from) / window, Math.max(0, expected - then.modest()));
        long spare = Math.max(0, room - stillExpected);
        if (units <= spare) {
            // A turn that was promised is kept at the cost of half the cushion, or every small call would move them
            // all.
            boolean kept = onTime && start + afterCushion(2 * (spare - units), capacity, window) <= from;
            long beyondShare = onTime || then.start() != demand.start()
                    ? 0
                    : use.used() + units - fairShare() - BURST * charge.cost();
            long opens = then.start() + spaced(beyondShare, capacity, window);
            return kept ? from : Math.max(Math.max(from, opens), start + afterCushion(spare - units, capacity, window));
        }
        long usable = charge.usable(capacity);
        long perWindow = Math.max(charge.cost(), usable - lastingDemand(then));
        long windows = (units - spare - 1) / perWindow;
        long inWindow = (units - spare - 1) % perWindow + 1;
        long opens = count.turnAt(charge, room + windows * usable + charge.cost(), from);
        return opens
                + Math.max(spaced(inWindow, perWindow, window), afterCushion(perWindow - inWindow, capacity, window));
    }

    private long turnOnRollingLimit(Demand then, long units, long from) {
        long capacity = count.capacityPerWindow(charge);
        Charge leaving = charge.withReserve(Math.max(charge.reservePercent(), ROLLING_RESERVE_PERCENT));
        // In the first window no earlier call of the other tenants leaves it and makes room for their next.
        long firstReserve = then.lastWeight() == 0 ? capacity * ROLLING_RESERVE_PERCENT / 100 : 0;
        long withOthers = (long) ((double) units * capacity / (capacity - lastingDemand(then)));
        return count.turnAt(leaving, withOthers + firstReserve, from);
    }

    /**
     * What the tenants within their share are expected to take of each later window: what they asked for in the last whole
     * one, up to a tenth. More may have been a passing peak, and a job that is parked too late cannot be called back.
     */
    private long lastingDemand(Demand then) {
        return Math.min(then.lastModest(), count.capacityPerWindow(charge) / 10);
    }

    /** The least time between two of the tenant's turns. A pile of them would keep the workers from the other tenants. */
    long gap() {
        return count.refillsAtOnce()
                ? Math.max(1, spaced(charge.cost(), count.capacityPerWindow(charge), count.window(charge)) / 4)
                : 1;
    }

    /** How long a backlog takes over so many units, if it is not to occupy every worker. */
    private long spaced(long units, long perWindow, long window) {
        return (long) Math.min((double) units / charge.cost() * SPACING, (1 - CUSHION) * window * units / perWindow);
    }

    /** How far into a window the cushion has shrunk to what a call would leave. */
    private static long afterCushion(long left, long capacity, long window) {
        return (long) (window * CUSHION_ENDS * Math.max(0, 1 - left / (CUSHION * capacity)));
    }

    /**
     * Notes that the call has gone or has booked a turn.
     *
     * @param waitsForThis whether this limit is what keeps it waiting
     */
    void record(boolean went, boolean waitsForThis) {
        long asked = asksAnew ? charge.cost() : 0;
        TenantUse after = use.plus(went ? charge.cost() : 0, asked, overShare, demand);
        // What a tenant asked for before it turned out to have a backlog says nothing about the modest ones.
        long modest = after.overShare() ? (use.overShare() ? 0 : -use.asked()) : asked;
        Demand changed = demand.plus(firstInWindow ? weight : 0, modest);
        if ((overShare && waitsForThis) || demand.hasBacklogOf(tenant)) {
            long waiting = draft.state(tenantKey).line().units();
            changed = changed.with(new Demand.Backlog(tenant, weight, waiting, after.used(), now), went);
        }
        Demand result = changed;
        draft.change(tenantKey, state -> state.with(after, now));
        draft.change(charge.key(), state -> state.with(result, now));
    }
}
