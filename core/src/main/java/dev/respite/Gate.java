package dev.respite;

import dev.respite.Admission.Denial;
import dev.respite.Admission.Pending;
import dev.respite.Admission.Ticket;
import dev.respite.http.Call;
import dev.respite.internal.Faults;
import dev.respite.internal.resilience4j.AppPacer;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.rules.Verdict;
import dev.respite.limit.Block;
import dev.respite.limit.Charge;
import dev.respite.limit.Hold;
import dev.respite.limit.Ledger;
import dev.respite.limit.Ledger.Mode;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a call may go. It must pass, in order: forced breakers, live blocks, the probe of each lapsed block,
 * its budgets, and the app's pace. A call that a later step turns away gives back what the earlier ones granted.
 */
final class Gate {
    private static final long PROBE_WAIT = 1_000;
    private static final long FORCED_WAIT = 60_000;

    private final Rulebook rulebook;
    private final Clock clock;
    private final Ledger ledger;
    private final Budgets budgets;
    private final AppPacer pacer;
    private final Set<String> forcedBuckets;

    Gate(Rulebook rulebook, Clock clock, Ledger ledger, Budgets budgets, AppPacer pacer, Set<String> forcedBuckets) {
        this.rulebook = rulebook;
        this.clock = clock;
        this.ledger = ledger;
        this.budgets = budgets;
        this.pacer = pacer;
        this.forcedBuckets = forcedBuckets;
    }

    /**
     * Never blocks. With {@code PEEK} it changes nothing; with {@code FORCE} it only pays. A fault of the store lets the
     * call go.
     */
    Admission admit(Call call, Mode mode) {
        try {
            if (!budgets.anyCounted && ledger.isClear(call.account()) && forcedBuckets.isEmpty() && !pacer.isActive()) {
                return Ticket.FREE;
            }
            return decide(call, mode, clock.millis());
        } catch (Budgets.Unaffordable e) {
            throw e;
        } catch (RuntimeException e) {
            return despite(e);
        }
    }

    private Admission decide(Call call, Mode mode, long now) {
        if (mode == Mode.FORCE) {
            return pay(call, new Ticket(now, List.of(), budgets.charges(call, now)), mode);
        }
        if (mode == Mode.TAKE) {
            ledger.tidy(now);
        }
        List<Hold> lapsed = new ArrayList<>(0);
        Denial denial = blocked(call, now, lapsed);
        if (denial != null) {
            return denial;
        }
        List<Charge> charges = budgets.charges(call, now);
        budgets.requireAffordable(call, charges);
        long pace = pacer.waitMillis();
        if (pace > 0) {
            return paced(pace, now);
        }
        return lease(call, mode == Mode.TAKE ? lapsed : List.of(), new Ticket(now, List.of(), charges), mode);
    }

    /** The longest block on the call. Without one, the holds that need a probe are added to {@code lapsed}. */
    private @Nullable Denial blocked(Call call, long now, List<Hold> lapsed) {
        List<String> buckets = rulebook.route(call).buckets();
        Hold longest = null;
        for (int i = 0; i < buckets.size(); i++) {
            String bucket = buckets.get(i);
            if (!forcedBuckets.isEmpty() && forcedBuckets.contains(bucket)) {
                Scope scope = Scope.app().bucket(bucket);
                return Denial.held(Block.of(Kind.STOP, now + FORCED_WAIT, scope, "forced-open", Basis.GUESS, now));
            }
            longest = weigh(ledger.hold(null, bucket), longest, lapsed, now);
            longest = weigh(ledger.hold(call.account(), bucket), longest, lapsed, now);
        }
        if (longest != null) {
            return Denial.held(longest.toBlock(now));
        }
        for (int i = 0; i < lapsed.size(); i++) {
            if (lapsed.get(i).leasedUntil() > now) {
                return awaitingProbe(lapsed.get(i), now);
            }
        }
        return null;
    }

    private static @Nullable Hold weigh(@Nullable Hold hold, @Nullable Hold longest, List<Hold> lapsed, long now) {
        if (hold == null || now >= hold.forgetAt()) {
            return longest;
        }
        if (!hold.isLive(now)) {
            lapsed.add(hold);
            return longest;
        }
        return longest == null || hold.until() > longest.until() ? hold : longest;
    }

    /** Becomes the probe of each lapsed hold in turn. All callers go in one order, so the first lease decides. */
    private Admission lease(Call call, List<Hold> lapsed, Ticket ticket, Mode mode) {
        if (ticket.probes().size() == lapsed.size()) {
            return pay(call, ticket, mode);
        }
        long now = ticket.sentAt();
        Hold hold = lapsed.get(ticket.probes().size());
        return then(ledger.lease(hold, now), won -> {
            if (won) {
                List<Hold> probes = new ArrayList<>(ticket.probes());
                probes.add(hold.leased(now));
                return lease(call, lapsed, new Ticket(now, probes, ticket.charges()), mode);
            }
            passProbes(ticket, now);
            // The hold may just have been cleared or renewed.
            Hold current = ledger.hold(hold.scope());
            return current == null || current.until() != hold.until() ? admit(call, mode) : awaitingProbe(hold, now);
        });
    }

    private Admission pay(Call call, Ticket ticket, Mode mode) {
        if (ticket.charges().isEmpty()) {
            return finish(call, ticket, mode, false);
        }
        long now = ticket.sentAt();
        var taking = ledger.take(ticket.charges(), mode, now);
        boolean tookTime = !taking.isDone();
        return then(taking, answer -> {
            if (answer.isEmpty()) {
                return finish(call, ticket, mode, tookTime);
            }
            passProbes(ticket, now);
            Ledger.Shortfall shortfall = answer.get();
            Charge charge = ticket.charges().get(shortfall.index());
            return new Denial(
                    budgets.block(charge, shortfall, now), false, shortfall.awaitsReply() ? charge.counter() : null);
        });
    }

    private Admission finish(Call call, Ticket ticket, Mode mode, boolean tookTime) {
        if (mode != Mode.TAKE) {
            return ticket;
        }
        long now = ticket.sentAt();
        // A block may have arrived during a round trip, for the budgets or for a lease.
        Denial denial = tookTime || !ticket.probes().isEmpty() ? blocked(call, now, new ArrayList<>()) : null;
        if (denial == null || denial.awaited() != null) {
            long pace = pacer.isActive() ? pacer.acquire() : 0;
            denial = pace > 0 ? paced(pace, now) : null;
        }
        if (denial == null) {
            return ticket;
        }
        refund(call, ticket);
        return denial;
    }

    /** Gives back a ticket that was never used. */
    void refund(Call call, Ticket ticket) {
        try {
            long now = clock.millis();
            budgets.settle(call, ticket, Charge.Outcome.NOT_SENT, Verdict.NONE, now);
            passProbes(ticket, now);
        } catch (RuntimeException e) {
            Faults.log("the store", e);
        }
    }

    private void passProbes(Ticket ticket, long now) {
        ticket.probes().forEach(hold -> ledger.pass(hold, now));
    }

    private static Denial awaitingProbe(Hold hold, long now) {
        Block block = Block.of(Kind.WAIT, now + PROBE_WAIT, hold.scope(), hold.rule(), Basis.GUESS, now);
        return new Denial(block, false, hold.scope());
    }

    private static Denial paced(long wait, long now) {
        return Denial.held(Block.of(Kind.WAIT, now + wait, Scope.app(), "rate-limiter", Basis.STATED, now));
    }

    /** Goes straight on if the store has answered, as the in-memory one always has. */
    private static <T> Admission then(CompletableFuture<T> answer, Function<T, Admission> next) {
        if (answer.isDone()) {
            return next.apply(answer.join());
        }
        return new Pending(
                answer.thenCompose(value -> next.apply(value).toFuture()).exceptionally(Gate::despite));
    }

    private static Admission despite(Throwable fault) {
        Faults.log("the store", fault);
        return Ticket.FREE;
    }
}
