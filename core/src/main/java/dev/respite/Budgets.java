package dev.respite;

import dev.respite.http.Call;
import dev.respite.internal.rules.Claim;
import dev.respite.internal.rules.CountType;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.rules.Verdict;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.limit.Charge;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Ledger;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Platform;
import dev.respite.platform.Scope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Translates between a platform's budgets and the ledger's counts. */
final class Budgets {
    /** The latency assumed for a call that was admitted without a look at the clock. Longer is safer. */
    private static final long UNKNOWN_LATENCY = 5_000;

    private final Rulebook rulebook;
    private final Ledger ledger;
    private final int reservePercent;

    /** Whether some call may be charged even while the ledger is empty. */
    final boolean anyCounted;

    Budgets(Platform platform, Rulebook rulebook, Ledger ledger, int reservePercent) {
        this.rulebook = rulebook;
        this.ledger = ledger;
        this.reservePercent = reservePercent;
        this.anyCounted = PlatformSpec.of(platform).budgets().stream()
                .anyMatch(budget -> !budget.type().isLearned());
    }

    /** The call's draw on every budget that is stated or has been learned. */
    List<Charge> charges(Call call, long now) {
        List<Claim> claims = rulebook.route(call).claims();
        List<Charge> charges = List.of();
        for (int i = 0; i < claims.size(); i++) {
            Claim claim = claims.get(i);
            if (!claim.type().isLearned() || ledger.hasCounter(owner(claim, call), counter(claim))) {
                charges = plus(charges, charge(claim, call, now));
            }
        }
        return charges;
    }

    /** Nearly every call has one charge or none. */
    private static <T> List<T> plus(List<T> list, T item) {
        if (list.isEmpty()) {
            return List.of(item);
        }
        List<T> longer = new ArrayList<>(list);
        longer.add(item);
        return longer;
    }

    private static @Nullable String owner(Claim claim, Call call) {
        return claim.appWide() ? null : call.account();
    }

    private Charge charge(Claim claim, Call call, long now) {
        return charge(claim, new Scope(owner(claim, call), counter(claim)), claim.cost(call), call.isBackground(), now);
    }

    private Charge charge(Claim budget, Scope counter, int cost, boolean background, long now) {
        long resetAt = budget.type() == CountType.DAILY ? budget.endOfDay(now) : 0;
        long limit = budget.type().isLearned() ? 0 : budget.limit();
        int reserve = background ? reservePercent : 0;
        return new Charge(counter, budget.type(), cost, limit, budget.periodMillis(), resetAt, background, reserve);
    }

    /** No wait would ever let such a call through. A built-in cost is never blamed for what a header claims. */
    void requireAffordable(Call call, List<Charge> charges) {
        for (int i = 0; i < charges.size(); i++) {
            Charge charge = charges.get(i);
            long limit = charge.limit();
            if (charge.type() == CountType.REPORTED && call.cost().isPresent()) {
                limit = ledger.reportedLimit(charge.counter());
            }
            long needed = charge.type() == CountType.REPORTED ? charge.cost() : charge.needed(limit);
            if (limit > 0 && needed > limit) {
                throw new Unaffordable("A cost of " + charge.cost() + " is above the "
                        + (charge.cost() > limit ? "whole" : "background calls' share of the") + " limit of budget '"
                        + budgetOf(charge.counter()) + "', which is " + limit);
            }
        }
    }

    Block block(Charge charge, Ledger.Shortfall shortfall, long now) {
        Basis basis = shortfall.awaitsReply() || charge.type() == CountType.USAGE
                ? Basis.GUESS
                : charge.type() == CountType.DAILY ? Basis.CALENDAR : Basis.STATED;
        String rule = "budget." + budgetOf(charge.counter());
        return Block.of(Kind.WAIT, shortfall.until(), scopeOf(charge.counter()), rule, basis, now);
    }

    /** Ends the flight of what the ticket paid, and passes on what the reply reports. */
    void settle(Call call, Admission.Ticket ticket, Outcome outcome, Verdict verdict, long now) {
        long sentAt = ticket.sentAt() == 0 ? now - UNKNOWN_LATENCY : ticket.sentAt();
        List<Claim> claims = rulebook.route(call).claims();
        List<Receipt> receipts = List.of();
        for (int i = 0; i < claims.size(); i++) {
            Claim claim = claims.get(i);
            Charge taken = taken(ticket, claim);
            Reading reading = capped(verdict.reading(claim), claim.limit());
            if (taken != null && taken.type() == CountType.DAILY && outcome != Outcome.NOT_SENT) {
                if (now >= taken.resetAt()) {
                    // It was in flight over midnight, so the platform may have charged it to the new day.
                    var unused = ledger.take(List.of(charge(claim, call, now)), Ledger.Mode.FORCE, now);
                }
            } else if (taken != null || (reading != null && tellsSize(reading))) {
                Charge charge = taken == null ? charge(claim, call, now) : taken;
                receipts = plus(receipts, new Receipt(charge, taken != null, sentAt, outcome, reading));
            }
        }
        if (!receipts.isEmpty()) {
            ledger.settle(receipts, now);
        }
    }

    private static String counter(Claim claim) {
        return claim.count() + ' ' + claim.bucket();
    }

    private static @Nullable Reading capped(@Nullable Reading r, long cap) {
        if (r == null || cap == 0 || r.limit() <= cap) {
            return r;
        }
        return new Reading(r.slot(), cap, r.remaining() - (r.limit() - cap), r.resetAt(), r.relative(), r.period());
    }

    /** A window that is only known to be spent needs no count beside its block. */
    private static boolean tellsSize(Reading reading) {
        return reading.limit() > 0 || reading.remaining() > 0;
    }

    private static @Nullable Charge taken(Admission.Ticket ticket, Claim claim) {
        for (int i = 0; i < ticket.charges().size(); i++) {
            if (ticket.charges().get(i).counter().bucket().equals(counter(claim))) {
                return ticket.charges().get(i);
            }
        }
        return null;
    }

    /** Every count in use whose scope passes the filter, and the app's named quotas whether in use or not. */
    List<Allowance> allowances(Predicate<Scope> filter, long now) {
        Set<Scope> counters = new LinkedHashSet<>();
        rulebook.appClaims().forEach(claim -> counters.add(new Scope(null, counter(claim))));
        counters.removeIf(counter -> !filter.test(scopeOf(counter)));
        ledger.counters().stream()
                .filter(counter -> filter.test(scopeOf(counter)))
                .forEach(counters::add);
        List<Charge> charges = new ArrayList<>();
        for (Scope counter : counters) {
            rulebook.claim(budgetOf(counter), scopeOf(counter))
                    .ifPresent(budget -> charges.add(charge(budget, counter, 0, false, now)));
        }
        return allowances(charges, now);
    }

    List<Allowance> allowances(List<Charge> charges, long now) {
        List<Ledger.Level> levels = ledger.read(charges, now).join();
        List<Allowance> allowances = new ArrayList<>();
        for (int i = 0; i < charges.size(); i++) {
            Scope counter = charges.get(i).counter();
            Ledger.Level level = levels.get(i);
            allowances.add(new Allowance(
                    budgetOf(counter),
                    scopeOf(counter),
                    level.used(),
                    level.limit() > 0 ? OptionalLong.of(level.limit()) : OptionalLong.empty(),
                    level.resetAt() > 0 ? Optional.of(Instant.ofEpochMilli(level.resetAt())) : Optional.empty()));
        }
        return allowances;
    }

    private static String budgetOf(Scope counter) {
        String name = counter.bucket().substring(0, counter.bucket().indexOf(' '));
        return name.indexOf('#') < 0 ? name : name.substring(0, name.indexOf('#'));
    }

    private static Scope scopeOf(Scope counter) {
        return counter.bucket(counter.bucket().substring(counter.bucket().indexOf(' ') + 1));
    }

    /** The caller's mistake, as opposed to a fault of the store. */
    static final class Unaffordable extends IllegalArgumentException {
        private static final long serialVersionUID = 1L;

        Unaffordable(String message) {
            super(message);
        }
    }
}
