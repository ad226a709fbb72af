package dev.respite.internal.state;

/**
 * The calls in flight on a route whose limit replies may report, but none has yet. Only a few fly at once, so that a
 * burst into a small window is not refused before the first reply tells of it. The charge says how few.
 */
public record ColdStart(Flight flight) implements Count {
    public static final String NAME = "cold start";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public long flightRoom(Charge charge, long now) {
        return flight.allowance(charge.terms().assumed() * charge.cost(), now) - flight.units(now);
    }

    @Override
    public ColdStart take(Charge charge, long now) {
        return new ColdStart(flight.depart(charge, now));
    }

    @Override
    public ColdStart settle(Receipt receipt) {
        return new ColdStart(flight.land(receipt));
    }

    @Override
    public Count join(Count stored, Join join) {
        return stored instanceof ColdStart other ? new ColdStart(flight.join(other.flight, join)) : stored;
    }

    @Override
    public Level level(Charge charge, long now) {
        return new Level(flight.units(now), 0, 0);
    }

    @Override
    public long expiresAt() {
        return flight.end();
    }
}
