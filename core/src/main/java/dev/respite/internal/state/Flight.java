package dev.respite.internal.state;

import java.util.List;

/**
 * The calls that have left and not yet been answered. One that stays silent, perhaps because its instance died, stops
 * counting after {@link Hold#LEASE}.
 */
public record Flight(Spending calls) {
    public static final Flight NONE = new Flight(Spending.NONE);

    /** Calls that leave within so many milliseconds share a cell, which keeps the row small. */
    private static final long GRAIN = 250;

    /** How long replies are awaited before their silence lets more calls go, and how often it then doubles them. */
    private static final long PATIENCE = 2_000;

    private static final long DOUBLING = 500;

    public long units(long now) {
        return calls.total(now);
    }

    Flight depart(Charge charge, long now) {
        return new Flight(calls.plus(charge.cost(), leaseEnd(now), charge.instance(), now));
    }

    Flight land(Receipt receipt) {
        Charge charge = receipt.charge();
        Spending left = calls.plus(-charge.cost(), leaseEnd(receipt.sentAt()), charge.instance(), receipt.at());
        return left.cells().isEmpty() ? NONE : new Flight(left);
    }

    private static long leaseEnd(long sentAt) {
        return sentAt - sentAt % GRAIN + Hold.LEASE;
    }

    /** Only the calls that left at about this instant or later. */
    Flight since(long instant) {
        return new Flight(calls.after(leaseEnd(instant) - 1));
    }

    /**
     * A cautious number of units in flight, raised while the replies stay away so that slow calls hold nobody for long.
     * Four becomes eight once the oldest call is 2 s old, sixteen at 2.5 s, and so on.
     */
    long allowance(long cautious, long now) {
        List<Spending.Cell> flying = calls.after(now).cells();
        long silence = flying.isEmpty() ? 0 : now - (flying.get(0).until() - Hold.LEASE);
        long doublings = silence < PATIENCE ? 0 : 1 + (silence - PATIENCE) / DOUBLING;
        return Math.min(cautious, Integer.MAX_VALUE) << Math.min(doublings, 24);
    }

    long end() {
        return calls.end();
    }

    Flight join(Flight stored, Join join) {
        return new Flight(calls.join(stored.calls, join));
    }
}
