package dev.respite.internal.execution;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.Causes;
import dev.respite.internal.execution.Admission.Ticket;
import dev.respite.internal.rules.Claim;
import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.Route;
import dev.respite.internal.rules.Terms;
import dev.respite.internal.rules.Verdict;
import dev.respite.internal.state.Charge;
import dev.respite.internal.state.ColdStart;
import dev.respite.internal.state.Count;
import dev.respite.internal.state.DailyTotal;
import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Flight;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.Receipt;
import dev.respite.internal.state.ReportedWindow;
import dev.respite.internal.state.Usage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells each count that a call drew on how the call ended, and what its reply said is left. */
final class Settlement {
    private final Engine engine;
    private final RouteMemory memory;

    Settlement(Engine engine, RouteMemory memory) {
        this.engine = engine;
        this.memory = memory;
    }

    static Receipt.Outcome outcomeOf(@Nullable Reply reply, Verdict verdict, @Nullable Throwable failure) {
        if (reply != null) {
            return reply.status() < 400 && !verdict.refused() ? Receipt.Outcome.ACCEPTED : Receipt.Outcome.REJECTED;
        }
        if (failure == null) {
            return Receipt.Outcome.ACCEPTED;
        }
        return Causes.neverConnected(failure) ? Receipt.Outcome.NOT_SENT : Receipt.Outcome.UNANSWERED;
    }

    void refund(Ticket ticket, long now) {
        SpentReservation reserved = ticket.reserved();
        if (reserved != null) {
            var _ = engine.change(draft -> reserved.giveBack(draft, now));
        }
        apply(
                ticket.charges().stream()
                        .map(charge -> Receipt.notSent(charge, ticket.sentAt(), now))
                        .toList(),
                "");
    }

    void settle(Call call, Ticket ticket, Receipt.Outcome outcome, Verdict verdict, long now) {
        if (outcome == Receipt.Outcome.NOT_SENT) {
            refund(ticket, now);
            return;
        }
        Route route = engine.rules.route(call);
        List<Charge> unsettled = new ArrayList<>(ticket.charges());
        List<Receipt> receipts = new ArrayList<>(unsettled.size() + 1);
        for (Claim claim : route.claims()) {
            Charge taken = remove(unsettled, claim);
            Reading reading = verdict.reading(claim);
            // A window that is only known to be spent needs no count beside its block.
            if (taken != null || (reading != null && (reading.limit() > 0 || reading.remaining() > 0))) {
                Charge charge = taken == null ? engine.footprints.charge(claim, call) : taken;
                int counted = verdict.counted(claim, charge.cost());
                receipts.add(new Receipt(charge, taken != null, outcome, counted, reading, ticket.sentAt(), now));
            }
        }
        // What is left is the cold starts, and any count that the reply has shown not to be this call's after all.
        for (Charge charge : unsettled) {
            receipts.add(new Receipt(charge, true, outcome, charge.cost(), null, ticket.sentAt(), now));
        }
        remember(route.name(), false, receipts);
        remember(route.name(), true, receipts);
        receipts.removeIf(receipt -> receipt.charge().terms().type() == Terms.Type.DAILY && !DailyTotal.needs(receipt));
        apply(receipts, route.name());
        if (verdict.refused()) {
            noteUsageRefusal(ticket, Key.of(verdict.limits().get(0).scope()), now);
        }
    }

    /** A refusal shows that a percentage is spent, even while its header lags. */
    private void noteUsageRefusal(Ticket ticket, Key refused, long now) {
        for (Charge charge : ticket.charges()) {
            if (charge.terms().type() == Terms.Type.USAGE && charge.key().equals(refused)) {
                var _ = engine.change(draft -> draft.change(
                        refused,
                        state -> state.count(charge.terms().name(), now) instanceof Usage usage
                                ? state.with(usage.refused(now), now)
                                : state));
            }
        }
    }

    private static @Nullable Charge remove(List<Charge> charges, Claim claim) {
        for (int i = 0; i < charges.size(); i++) {
            Charge charge = charges.get(i);
            if (charge.terms().name().equals(claim.count())
                    && charge.key().bucket().equals(claim.bucket())) {
                return charges.remove(i);
            }
        }
        return null;
    }

    /** Notes for the route's other accounts whether its replies report windows: the app's, or else an account's. */
    private void remember(String route, boolean appWide, List<Receipt> receipts) {
        long smallest = Long.MAX_VALUE;
        boolean coldSuccess = false;
        for (Receipt receipt : receipts) {
            Reading reading = receipt.reading();
            if (receipt.charge().key().isAppWide() == appWide) {
                smallest = reading == null ? smallest : Math.min(smallest, reading.limit());
                coldSuccess |= receipt.charge().terms().type() == Terms.Type.COLD_START
                        && receipt.outcome() == Receipt.Outcome.ACCEPTED;
            }
        }
        if (smallest < Long.MAX_VALUE) {
            memory.sawWindow(route, appWide, smallest);
        } else if (coldSuccess) {
            memory.sawQuietReply(route, appWide);
        }
    }

    private void apply(List<Receipt> receipts, String route) {
        if (!receipts.isEmpty()) {
            var _ = engine.change(draft -> receipts.forEach(receipt -> apply(receipt, route, draft)))
                    .thenRun(() -> receipts.forEach(
                            receipt -> engine.waiters.wakeFirst(receipt.charge().key())));
        }
    }

    private static void apply(Receipt receipt, String route, Draft draft) {
        Charge charge = receipt.charge();
        Count known = draft.state(charge.key()).count(charge.terms().name(), receipt.at());
        Count count = known == null ? start(receipt, route, draft) : known;
        if (count != null) {
            draft.change(charge.key(), state -> state.with(count.settle(receipt), receipt.at()));
        }
    }

    /** A count that a reading starts takes over the calls that left while nothing was known. */
    private static @Nullable Count start(Receipt receipt, String route, Draft draft) {
        Terms terms = receipt.charge().terms();
        if (!terms.isReported()) {
            return Count.blank(terms);
        }
        if (receipt.reading() == null) {
            return null;
        }
        Key key = receipt.charge().key();
        Count cold = draft.state(new Key(key.type(), key.owner(), route)).count(ColdStart.NAME, receipt.at());
        Flight flight = cold instanceof ColdStart start ? start.flight() : Flight.NONE;
        return terms.type() == Terms.Type.USAGE
                ? Usage.unread(terms.name(), key.isAppWide(), flight)
                : ReportedWindow.unread(terms.name(), flight);
    }
}
