package dev.respite.internal.execution;

import dev.respite.http.Call;
import dev.respite.internal.rules.Terms;
import dev.respite.internal.state.Charge;
import dev.respite.internal.state.ColdStart;
import dev.respite.internal.state.Count;
import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.LearnedRate;
import dev.respite.internal.state.ReportedWindow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A charge, and the count that it draws on.
 *
 * @param share the tenant's part of that count, if the call has a tenant and the count is the whole app's
 */
record Draw(Charge charge, Count count, @Nullable FairShare share) {
    /** A call's draws on the counts that exist, or that need no reply to start. */
    static List<Draw> of(List<Charge> charges, Draft draft, long now) {
        List<Draw> draws = new ArrayList<>(charges.size());
        for (Charge charge : charges) {
            if (charge.terms().type() == Terms.Type.COLD_START
                    && isReported(draws, charge.key().type())) {
                continue;
            }
            Count count = draft.state(charge.key()).count(charge.terms().name(), now);
            if (count == null) {
                boolean ownRate = charge.terms().type() == Terms.Type.LEARNED_RATE
                        && !charge.key().isAppWide();
                count = ownRate
                        ? LearnedRate.untried(now, draft.state(charge.key()).line())
                        : Count.blank(charge.terms());
            }
            if (count != null) {
                draws.add(new Draw(charge, count, null));
            }
        }
        return draws;
    }

    /** Whether a reply has told of one of this owner's limits. Cold starts come last, so the others are in the list. */
    private static boolean isReported(List<Draw> draws, Key.Type owner) {
        for (Draw draw : draws) {
            if (draw.key().type() == owner && draw.count.isReported()) {
                return true;
            }
        }
        return false;
    }

    Key key() {
        return charge.key();
    }

    /** The scope in whose line the call waits for this count. */
    Key line() {
        return share == null ? key() : share.line();
    }

    /** The line in which a call with these draws waits for a scope: a tenant's own, if it is over its share there. */
    static Key lineFor(Key scope, List<Draw> draws) {
        return draws.stream()
                .filter(draw -> draw.key().equals(scope))
                .map(Draw::line)
                .findFirst()
                .orElse(scope);
    }

    /** As {@link Count#turnAt}, within the tenant's share. */
    long turnAt(long units, long from, long now) {
        if (share != null) {
            return share.turnAt(units, from);
        }
        return from > now ? count.turnAfterHold(charge, units, from) : count.turnAt(charge, units, from);
    }

    /** Whether later turns are sure. Those of a tenant's backlog depend on what the other tenants go on to do. */
    boolean isForeseeable() {
        return count.isExact(charge) && line().equals(key());
    }

    boolean isColdStart() {
        return count instanceof ColdStart;
    }

    boolean isLearnedRate() {
        return count instanceof LearnedRate;
    }

    /** As a {@code Block} names it. */
    String rule() {
        return switch (count) {
            case LearnedRate _ -> LearnedRate.NAME;
            case ColdStart _ -> "cold-start";
            default -> "budget." + Terms.budgetOf(count.name());
        };
    }

    /** No wait would ever let such a call through. A built-in cost is never blamed for what a header claims. */
    void requireAffordable(Call call) {
        long limit = charge.terms().isReported() ? 0 : charge.terms().limit();
        long usable = charge.usable(limit);
        if (count instanceof ReportedWindow window
                && window.shape().sizeStated()
                && call.cost().isPresent()) {
            limit = usable = window.limit(charge);
        }
        if (limit > 0 && charge.cost() > usable) {
            throw new Unaffordable("A cost of " + charge.cost() + " is above the "
                    + (charge.cost() > limit ? "whole" : "background calls' share of the") + " limit of budget '"
                    + Terms.budgetOf(count.name()) + "', which is " + limit);
        }
    }

    /** The caller's mistake, as opposed to a fault of ours or of the store. */
    static final class Unaffordable extends IllegalArgumentException {
        private static final long serialVersionUID = 1L;

        Unaffordable(String message) {
            super(message);
        }
    }
}
