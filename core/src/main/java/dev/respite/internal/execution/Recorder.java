package dev.respite.internal.execution;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.Faults;
import dev.respite.internal.execution.Admission.Ticket;
import dev.respite.internal.rules.Limit;
import dev.respite.internal.rules.Verdict;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.Receipt;
import dev.respite.internal.state.ScopeState;
import dev.respite.limit.Block;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Learns from the end of a call: starts blocks, reports probes, and settles counts. It never throws. */
final class Recorder {
    private static final long WIDENED_CEILING = 15 * Widening.MINUTE;

    /** An account's refusal that is only suspected to be the app's holds the others for about half a minute at most. */
    private static final int MOST_STRIKES_ON_SUSPICION = 5;

    /**
     * What a reply meant for its call.
     *
     * @param refusal the block that refused it, if one did
     * @param limited whether it showed any limit, or broke off and may have hidden one
     */
    record ReplyOutcome(@Nullable Block refusal, boolean limited) {
        static final ReplyOutcome NONE = new ReplyOutcome(null, false);
    }

    private final Engine engine;
    private final Settlement settlement;
    private final DailyRefusals dailyRefusals;
    private final Widening widening;
    private final RateLearning rates;

    Recorder(Engine engine, Settlement settlement, DailyRefusals dailyRefusals, Widening widening, RateLearning rates) {
        this.dailyRefusals = dailyRefusals;
        this.engine = engine;
        this.settlement = settlement;
        this.widening = widening;
        this.rates = rates;
    }

    /**
     * Records one call.
     *
     * @param reply null if the call gave none that we can read
     * @param failure what the call threw, if it did
     * @param refusals how often this same execution has been refused before
     */
    ReplyOutcome record(Call call, Ticket ticket, @Nullable Reply reply, @Nullable Throwable failure, int refusals) {
        if (ticket.isFree() && (reply == null || engine.rules.isQuiet(reply)) && widening.isIdle()) {
            return ReplyOutcome.NONE;
        }
        long now = engine.now();
        Verdict verdict = read(call, reply, now);
        Receipt.Outcome outcome = Settlement.outcomeOf(reply, verdict, failure);
        Map.Entry<Key, Hold> longest = null;
        try {
            // Blocks first, so that the callers whom the rest wakes find them.
            longest = startBlocks(call, verdict, ticket, now);
            settlement.settle(call, ticket, outcome, verdict, now);
            endProbes(verdict, ticket, reply == null ? failure == null : !verdict.isInconclusive(), now);
            if (outcome == Receipt.Outcome.ACCEPTED && !widening.isIdle()) {
                widening.recordSuccess(call.account(), engine.rules.route(call).buckets(), now);
            }
        } catch (RuntimeException e) {
            Faults.log("recording a reply", e);
        }
        if (!verdict.refused()) {
            boolean limited = !verdict.limits().isEmpty() || verdict.isInconclusive();
            return limited ? new ReplyOutcome(null, true) : ReplyOutcome.NONE;
        }
        Limit reason = verdict.limits().get(0);
        if (longest == null || !reason.blocksScope()) {
            Hold own = hold(reason, refusals);
            if (longest == null || own.until() > longest.getValue().until()) {
                longest = Map.entry(Key.of(reason.scope()), own);
            }
        }
        return new ReplyOutcome(longest.getValue().toBlock(longest.getKey()), true);
    }

    /** Gives back a ticket that was never used. */
    void refund(Ticket ticket) {
        long now = engine.now();
        settlement.refund(ticket, now);
        ticket.probes().forEach(this::releaseProbe);
    }

    private Verdict read(Call call, @Nullable Reply reply, long now) {
        try {
            return reply == null ? Verdict.NONE : engine.rules.read(call, reply, now);
        } catch (RuntimeException e) {
            Faults.log("reading a reply", e);
            return Verdict.NONE;
        }
    }

    /** Returns the longest hold that is now on the call, as a stop if any of them is one. */
    private Map.@Nullable Entry<Key, Hold> startBlocks(Call call, Verdict verdict, Ticket ticket, long now) {
        Map.Entry<Key, Hold> longest = null;
        for (Limit found : verdict.limits()) {
            if (!found.blocksScope()) {
                continue;
            }
            Limit limit = verdict.refused() ? dailyRefusals.learnFrom(found, ticket, now) : found;
            boolean isReason =
                    verdict.refused() && found.equals(verdict.limits().get(0));
            Key paced = isReason ? rates.ownerOf(limit, call, now) : null;
            Key key = paced == null ? Key.of(limit.scope()) : paced;
            Hold standing = paced == null ? start(key, limit, ticket, now) : slowDown(paced, limit, ticket, now);
            if (limit.holdsCall()) {
                Hold merged = longest == null ? standing : longest.getValue().merge(standing, now);
                boolean longer =
                        longest == null || standing.until() > longest.getValue().until();
                longest = Map.entry(longest == null || longer ? key : longest.getKey(), merged);
            }
            widen(limit, ticket, now);
        }
        return longest;
    }

    /** Where a learned pace has only just gone too fast, a short pause takes the place of a guessed block. */
    private Hold slowDown(Key key, Limit limit, Ticket ticket, long now) {
        long pauseEnd = limit.basis() == Basis.GUESS ? rates.shortPauseEnd(key, ticket, now) : 0;
        Hold hold = pauseEnd == 0
                ? start(key, limit, ticket, now)
                : Hold.of(Kind.WAIT, limit.rule(), Basis.GUESS, pauseEnd, 0, pauseEnd);
        rates.learn(key, limit, ticket, now, hold.until());
        return hold;
    }

    /** A guess doubles when its probe is refused, and not for each refusal that was already in flight. */
    private Hold start(Key key, Limit limit, Ticket ticket, long now) {
        Hold known = holdOn(key, now);
        int strikes = 0;
        if (known != null && known.basis() == Basis.GUESS && known.kind() == limit.kind()) {
            Hold probed = ticket.probes().get(key);
            strikes = known.strikes() + (probed != null && probed.until() == known.until() ? 1 : 0);
        } else if (known != null && known.isLive(now)) {
            strikes = known.strikes();
        }
        if (key.isAppWide() && !limit.scope().isAppWide()) {
            strikes = Math.min(strikes, MOST_STRIKES_ON_SUSPICION);
        }
        Hold hold = hold(strikes == 0 ? limit.atFirstSight() : limit, strikes);
        engine.state.changeBlock(key, state -> state.block(hold, now));
        return known == null ? hold : known.merge(hold, now);
    }

    private @Nullable Hold holdOn(Key key, long now) {
        ScopeState state = engine.state.local().state(key);
        return state == null ? null : state.hold(now);
    }

    private Hold hold(Limit limit, int strikes) {
        long until = limit.until(strikes, engine.retries.interval);
        boolean probed = limit.kind() == Kind.STOP || limit.basis() == Basis.GUESS;
        long forgetAt = probed ? until + 2 * limit.ceilingMillis() : until;
        return Hold.of(limit.kind(), limit.rule(), limit.basis(), until, strikes, forgetAt);
    }

    /** Blocks the wider scope too, if the limit's owner is unclear and enough of its members have met it. */
    private void widen(Limit limit, Ticket ticket, long now) {
        Scope wider = limit.wider();
        if (wider == null) {
            return;
        }
        Key key = Key.of(wider);
        Hold probed = ticket.probes().get(key);
        // A member that was refused before proves nothing about the others by being refused again.
        boolean confirmed = probed != null && !ticket.probes().containsKey(Key.of(limit.scope()));
        if (confirmed || (probed == null && holdOn(key, now) == null && widening.suspect(wider, limit.member(), now))) {
            int strikes = probed == null ? 0 : probed.strikes() + 1;
            long until = now + Math.min(Widening.MINUTE << Math.min(strikes, 4), WIDENED_CEILING);
            Hold hold = Hold.of(limit.kind(), limit.rule(), Basis.GUESS, until, strikes, until + 2 * WIDENED_CEILING);
            engine.state.changeBlock(key, state -> state.block(hold, now));
        }
    }

    /** Ending a hold and releasing its probe both leave alone one that a refusal has extended meanwhile. */
    private void endProbes(Verdict verdict, Ticket ticket, boolean answered, long now) {
        if (ticket.probes().isEmpty()) {
            return;
        }
        for (Limit renewal : verdict.renewals()) {
            if (ticket.probes().containsKey(Key.of(renewal.scope())) && !verdict.refused()) {
                start(Key.of(renewal.scope()), renewal, ticket, now);
            }
        }
        // A refusal by another limit may have come before this one was even looked at.
        if (!answered || verdict.refused()) {
            ticket.probes().forEach(this::releaseProbe);
            return;
        }
        ticket.probes()
                .forEach((key, probed) -> engine.state.changeBlock(key, state -> {
                    Hold hold = state.hold();
                    return hold != null && hold.until() == probed.until() ? state.released(now) : state;
                }));
    }

    /** Lets the next caller probe, unless this one has already lost its turn to do so. */
    private void releaseProbe(Key key, Hold probed) {
        var _ = engine.change(draft -> draft.change(key, state -> {
            Hold hold = state.hold();
            boolean ours = hold != null && hold.until() == probed.until() && hold.leasedUntil() == probed.leasedUntil();
            return hold != null && ours ? state.withHold(hold.withoutProbe()) : state;
        }));
    }
}
