package dev.respite;

import dev.respite.Admission.Ticket;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.Faults;
import dev.respite.internal.rules.Limit;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.rules.Verdict;
import dev.respite.limit.Block;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Hold;
import dev.respite.limit.Ledger;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.time.Clock;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Learns from the end of a call: starts blocks, reports probes, and settles budgets. It never throws. */
final class Recorder {
    private static final long WIDENED_CEILING = 15 * Widening.MINUTE;

    private final Rulebook rulebook;
    private final Clock clock;
    private final Ledger ledger;
    private final Budgets budgets;
    private final Waiters waiters;
    private final IntToLongFunction interval;
    private final Widening widening = new Widening();

    /**
     * What a reply meant for its call.
     *
     * @param refusal the block that refused it, if one did
     * @param limited whether it showed any limit, or broke off and may have hidden one
     */
    record Lesson(@Nullable Block refusal, boolean limited) {
        static final Lesson NONE = new Lesson(null, false);
    }

    Recorder(
            Rulebook rulebook,
            Clock clock,
            Ledger ledger,
            Budgets budgets,
            Waiters waiters,
            IntToLongFunction interval) {
        this.rulebook = rulebook;
        this.clock = clock;
        this.ledger = ledger;
        this.budgets = budgets;
        this.waiters = waiters;
        this.interval = interval;
    }

    /**
     * Records one call.
     *
     * @param reply null if the call gave none that we can read
     * @param failed whether the call threw
     * @param refusals how often this same execution has been refused before
     */
    Lesson record(Call call, Ticket ticket, @Nullable Reply reply, boolean failed, int refusals) {
        if (ticket.isEmpty() && (reply == null || rulebook.isQuiet(reply)) && widening.isIdle()) {
            return Lesson.NONE;
        }
        long now = clock.millis();
        Verdict verdict = read(call, reply, now);
        boolean answered = reply == null ? !failed : !verdict.isInconclusive();
        boolean success = reply == null ? !failed : reply.status() < 400 && !verdict.refused();
        Block longest = null;
        try {
            // Blocks first, so that the callers whom the rest wakes find them.
            longest = startBlocks(verdict, ticket, now);
            endProbes(verdict, ticket, answered, now);
            budgets.settle(call, ticket, success ? Outcome.COUNTED : Outcome.UNCOUNTED, verdict, now);
            waiters.settled(ticket.charges());
            if (success && !widening.isIdle()) {
                widening.acquit(call.account(), rulebook.route(call).buckets(), now);
            }
        } catch (RuntimeException e) {
            Faults.log("the store", e);
        }
        if (!verdict.refused()) {
            return verdict.limits().isEmpty() && !verdict.isInconclusive() ? Lesson.NONE : new Lesson(null, true);
        }
        Limit reason = verdict.limits().get(0);
        if (longest == null || !reason.blocksScope()) {
            Block own = hold(reason, refusals).toBlock(now);
            longest = longest == null || own.until().isAfter(longest.until()) ? own : longest;
        }
        return new Lesson(longest, true);
    }

    private Verdict read(Call call, @Nullable Reply reply, long now) {
        try {
            return reply == null ? Verdict.NONE : rulebook.read(call, reply, now);
        } catch (RuntimeException e) {
            Faults.log("reading a reply", e);
            return Verdict.NONE;
        }
    }

    /** Returns the longest block that now holds the call, as a stop if any of them is one. */
    private @Nullable Block startBlocks(Verdict verdict, Ticket ticket, long now) {
        Hold longest = null;
        for (int i = 0; i < verdict.limits().size(); i++) {
            Limit limit = verdict.limits().get(i);
            if (limit.blocksScope()) {
                Hold standing = start(limit, ticket, now);
                if (limit.holdsCall()) {
                    longest = longest == null ? standing : longest.merge(standing, now);
                }
                widen(limit, ticket, now);
            }
        }
        return longest == null || !verdict.refused() ? null : longest.toBlock(now);
    }

    /** A guess doubles when its probe is refused, and not for each refusal that was already in flight. */
    private Hold start(Limit limit, Ticket ticket, long now) {
        Hold known = ledger.hold(limit.scope());
        int strikes = 0;
        if (known != null && known.basis() == Basis.GUESS && now < known.forgetAt() && known.kind() == limit.kind()) {
            strikes = known.strikes() + (probes(ticket, known) ? 1 : 0);
        } else if (known != null && known.isLive(now)) {
            strikes = known.strikes();
        }
        Hold hold = hold(strikes == 0 ? limit.atFirstSight() : limit, strikes);
        ledger.merge(hold, now);
        return known == null ? hold : known.merge(hold, now);
    }

    private Hold hold(Limit limit, int strikes) {
        long until = limit.until(strikes, interval);
        boolean probed = limit.kind() == Kind.STOP || limit.basis() == Basis.GUESS;
        long forgetAt = probed ? until + 2 * limit.ceilingMillis() : until;
        return new Hold(limit.scope(), limit.kind(), limit.rule(), limit.basis(), until, strikes, forgetAt, 0);
    }

    private void widen(Limit limit, Ticket ticket, long now) {
        Scope wider = limit.wider();
        if (wider == null) {
            return;
        }
        Hold probed = probeOf(ticket, wider);
        // A member that was refused before proves nothing about the others by being refused again.
        boolean confirmed = probed != null && probeOf(ticket, limit.scope()) == null;
        if (confirmed || (probed == null && ledger.hold(wider) == null && widening.suspect(wider, limit, now))) {
            int strikes = probed == null ? 0 : probed.strikes() + 1;
            long until = now + Math.min(Widening.MINUTE << Math.min(strikes, 4), WIDENED_CEILING);
            long forgetAt = until + 2 * WIDENED_CEILING;
            ledger.merge(new Hold(wider, limit.kind(), limit.rule(), Basis.GUESS, until, strikes, forgetAt, 0), now);
        }
    }

    /** Clearing and passing both leave alone a hold that this reply has just extended. */
    private void endProbes(Verdict verdict, Ticket ticket, boolean answered, long now) {
        if (ticket.probes().isEmpty()) {
            return;
        }
        for (Limit renewal : verdict.renewals()) {
            if (probeOf(ticket, renewal.scope()) != null && !verdict.refused()) {
                start(renewal, ticket, now);
            }
        }
        for (Hold probe : ticket.probes()) {
            // A refusal by another limit may have come before this one was even looked at.
            if (answered && !verdict.refused()) {
                ledger.clear(probe, now);
            } else {
                ledger.pass(probe, now);
            }
        }
    }

    private static boolean probes(Ticket ticket, Hold hold) {
        Hold probe = probeOf(ticket, hold.scope());
        return probe != null && probe.until() == hold.until();
    }

    private static @Nullable Hold probeOf(Ticket ticket, Scope scope) {
        for (Hold probe : ticket.probes()) {
            if (probe.scope().equals(scope)) {
                return probe;
            }
        }
        return null;
    }
}
