package dev.respite.internal.execution;

import dev.respite.http.Call;
import dev.respite.internal.execution.Admission.Ticket;
import dev.respite.internal.rules.Limit;
import dev.respite.internal.rules.Terms;
import dev.respite.internal.state.Charge;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.LearnedRate;
import dev.respite.internal.state.ScopeState;
import dev.respite.platform.Basis;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose {@link LearnedRate} a refusal that no budget explains belongs to: the account's on that route, or the app's.
 *
 * <p>It is the account's until shown otherwise. Once three accounts have been refused within a minute, the route is
 * contested, and each further account starts with a single call, which a limit of its own would let through. The limit is
 * taken to be the app's when five such calls are refused within a minute, or when five accounts in a row are refused
 * with no success between.
 *
 * <p>From then on an account's first refusal slows the app. Its next ones do so only while the route is contested,
 * or while no call has passed since the app's last climb ended, for about a minute. Otherwise they slow only itself,
 * so that one busy account with a limit of its own cannot keep all the others at its pace.
 */
final class RateLearning {
    private static final Terms TERMS = Terms.of(LearnedRate.NAME, Terms.Type.LEARNED_RATE);

    private final Engine engine;
    private final Widening refusedInARow;
    private final Widening refusedLately = new Widening(3);
    private final Widening refusedAtOnce = new Widening(5);
    private final Map<String, Long> contestedUntil = new ConcurrentHashMap<>();

    /** A few busy accounts are often refused in a row by limits of their own, so repeats count only among dozens. */
    private final Widening refusedByDozens = new Widening(48);

    private final Map<String, Long> crowdedUntil = new ConcurrentHashMap<>();

    /** @param refusedInARow is told of successes by the caller */
    RateLearning(Engine engine, Widening refusedInARow) {
        this.engine = engine;
        this.refusedInARow = refusedInARow;
    }

    boolean isContested(String route) {
        Long until = contestedUntil.get(route);
        return until != null && engine.now() < until;
    }

    /** Adds only the rates that this process has met, so that no call reads a row just to find that there is none. */
    void addCharges(List<Charge> charges, Call call, String route) {
        long now = engine.now();
        Key own = Key.account(call.account(), route);
        boolean shared = known(Key.app(route), now) != null;
        if (known(own, now) != null || (!shared && isContested(route))) {
            charges.add(new Charge(own, TERMS, costOf(call, charges), false, 0, engine.state.instance()));
        }
        if (shared) {
            charges.add(new Charge(Key.app(route), TERMS, costOf(call, charges), false, 0, engine.state.instance()));
        }
    }

    /**
     * The cost that the caller states, unless it is the price in a budget that is known to exist. YouTube's 1,600 units for
     * an upload say nothing about a rate that it enforces beside its quota.
     */
    private static int costOf(Call call, List<Charge> charges) {
        int cost = Math.max(1, call.cost().orElse(1));
        for (Charge charge : charges) {
            boolean known = charge.terms().isReported()
                    ? charge.terms().documented() > 0
                    : charge.terms().type() != Terms.Type.LEARNED_RATE;
            if (known && charge.cost() == cost) {
                return 1;
            }
        }
        return cost;
    }

    /** Whose rate a call has exceeded; or null if this limit is not one to learn a rate from. */
    @Nullable
    Key ownerOf(Limit refusal, Call call, long now) {
        Key own = Key.account(call.account(), engine.rules.route(call).name());
        if (!refusal.isUnexplainedRate() || !Key.of(refusal.scope()).equals(own)) {
            return null;
        }
        if (refusal.basis() != Basis.GUESS) {
            // A stated wait is never probed, so a wrong guess at its owner would hold every account for all of it.
            return own;
        }
        LearnedRate rate = known(own, now);
        boolean first = rate == null || !rate.wasRefused();
        Key app = Key.app(own.bucket());
        LearnedRate shared = known(app, now);
        if (first && refusedLately.suspect(app.scope(), call.account(), now)) {
            contestedUntil.values().removeIf(until -> until <= now);
            contestedUntil.put(app.bucket(), now + Widening.MINUTE);
        }
        if (shared != null) {
            return first || shared.isBrieflyShut() || isContested(app.bucket()) ? app : own;
        }
        if (!first) {
            return crowdedUntil.getOrDefault(app.bucket(), 0L) > now
                            && refusedInARow.suspect(app.scope(), call.account(), now)
                    ? app
                    : own;
        }
        if (refusedByDozens.suspect(app.scope(), call.account(), now)) {
            crowdedUntil.values().removeIf(until -> until <= now);
            crowdedUntil.put(app.bucket(), now + Widening.MINUTE);
        }
        boolean atOnce =
                rate != null && rate.climb().credit() == 0 && refusedAtOnce.suspect(app.scope(), call.account(), now);
        return atOnce || refusedInARow.suspect(app.scope(), call.account(), now) ? app : own;
    }

    /** The end of a pause that may take the place of a guessed block, or 0 if a block is needed. */
    long shortPauseEnd(Key owner, Ticket ticket, long now) {
        LearnedRate rate = known(owner, now);
        return rate != null && rate.mayBeJustTooFast(ticket.sentAt()) ? now + rate.shortPause() : 0;
    }

    void learn(Key owner, Limit refusal, Ticket ticket, long now, long pauseEnd) {
        LearnedRate before = known(owner, now);
        boolean news = before != null && ticket.sentAt() >= before.refusedAt();
        change(owner, now, rate -> rate.refused(ticket.sentAt(), now, pauseEnd));
        LearnedRate own = known(Key.of(refusal.scope()), now);
        if (owner.isAppWide() && news && (own == null || !own.wasRefused())) {
            // With no pause, this only notes that the account has had its first refusal.
            change(Key.of(refusal.scope()), now, rate -> rate.refused(ticket.sentAt(), now, now));
        }
    }

    private void change(Key key, long now, UnaryOperator<LearnedRate> step) {
        var _ = engine.change(draft -> draft.change(key, state -> {
            LearnedRate known = in(state, now);
            return state.with(step.apply(known == null ? LearnedRate.untried(now, state.line()) : known), now);
        }));
    }

    private @Nullable LearnedRate known(Key key, long now) {
        return in(engine.state.local().state(key), now);
    }

    private static @Nullable LearnedRate in(@Nullable ScopeState state, long now) {
        return state != null && state.count(LearnedRate.NAME, now) instanceof LearnedRate rate ? rate : null;
    }
}
