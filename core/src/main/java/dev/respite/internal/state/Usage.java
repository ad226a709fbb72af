package dev.respite.internal.state;

import dev.respite.internal.rules.Reading;
import dev.respite.platform.Basis;

/**
 * A percentage of a rolling window whose size the platform does not tell.
 *
 * <p>From 90% on, calls are spaced. The gap triples with each point until a point lasts a sixth of the window, so that
 * the last tenth of the quota outlasts the window. The gap is longest for the smallest quota, Meta's 200 an hour; a larger
 * one takes more calls to move a point. Each call that goes brings a new reading, so a fall is noticed within one gap.
 *
 * @param run replies since the percentage last moved
 * @param callsAPoint how many it took to raise it by a point
 * @param reliefAt when the calls behind the last climb to 90% will have left the window; one call goes then
 */
public record Usage(
        String name,
        int percent,
        int run,
        int callsAPoint,
        long period,
        long readAt,
        long lastTake,
        long reliefAt,
        long expiresAt,
        Flight flight)
        implements Count {
    /** Below this, one account's reading is kept only while its calls are frequent. */
    private static final int WORTH_KEEPING = 50;

    private static final int SLOW_FROM = 90;
    private static final int SLOWEST_FROM = 94;
    private static final int BACKGROUND_PAUSES_AT = 75;
    private static final long HOUR = 3_600_000;

    /** A count for a first reading to fill in, with the calls that left before it was known. */
    public static Usage unread(String name, Flight flight) {
        return new Usage(name, 0, 0, 0, 0, 0, 0, 0, 0, flight);
    }

    private boolean isPaused(Charge charge) {
        return percent >= 100 || (charge.background() && percent >= BACKGROUND_PAUSES_AT);
    }

    @Override
    public long turnAt(Charge charge, long units, long from) {
        if (from >= expiresAt || (percent < SLOW_FROM && !isPaused(charge))) {
            return from;
        }
        long gap = isPaused(charge) ? longestGap() : gap();
        long next = Math.max(lastTake, readAt) + gap;
        next = Math.max(from, lastTake < reliefAt ? Math.min(next, reliefAt) : next);
        return Math.max(next, Math.min(next + (units - 1) * gap, from + longestGap()));
    }

    @Override
    public long horizon(Charge charge, long at) {
        return at + gap();
    }

    @Override
    public boolean mayFitAfterReplies(Charge charge, long units, long now) {
        return units == 1 && flight.units(now) > 0 && !isPaused(charge);
    }

    /** Calls in flight will raise the reading. A point's worth of them may always be out. */
    @Override
    public long flightRoom(Charge charge, long now) {
        int slowFrom = charge.background() ? BACKGROUND_PAUSES_AT : SLOW_FROM;
        return (long) scale() * Math.max(1, slowFrom - percent) - flight.units(now);
    }

    private long gap() {
        double point = period / 6.0 / Math.pow(3, Math.max(0, SLOWEST_FROM - percent));
        return (long) (point / scale());
    }

    private int scale() {
        return Math.max(callsAPoint, run / 2);
    }

    private long longestGap() {
        return period / 6 / fewestCallsAPoint(period);
    }

    private static int fewestCallsAPoint(long period) {
        return (int) Math.max(2, 2 * period / HOUR);
    }

    @Override
    public Basis basis() {
        return Basis.GUESS;
    }

    @Override
    public boolean isReported() {
        return true;
    }

    @Override
    public Usage take(Charge charge, long now) {
        return new Usage(
                name, percent, run, callsAPoint, period, readAt, now, reliefAt, expiresAt, flight.depart(charge, now));
    }

    @Override
    public Usage settle(Receipt receipt) {
        Flight landed = flight.land(receipt);
        Reading reading = receipt.reading();
        if (reading == null) {
            // The header is often absent. A reading that fresh replies no longer repeat ages out.
            boolean aged = receipt.outcome() == Receipt.Outcome.ACCEPTED && receipt.sentAt() >= readAt + longestGap();
            return new Usage(
                    name, aged ? 0 : percent, run, callsAPoint, period, readAt, lastTake, reliefAt, expiresAt, landed);
        }
        long now = receipt.at();
        int read = (int) ((reading.limit() - reading.remaining()) * 100 / reading.limit());
        int fewest = fewestCallsAPoint(reading.period());
        int perPoint = Math.max(callsAPoint, fewest);
        if (read > percent) {
            perPoint = Math.max(fewest, Math.min((run + 1) / (read - percent), 2 * Math.min(perPoint, 1 << 20)));
        }
        // A lower reading counts only from a call that left after the last reading came: an earlier one is just late.
        boolean fresh = receipt.sentAt() >= readAt;
        boolean moved = read > percent || (read < percent && fresh);
        int after = moved ? read : percent;
        boolean worthKeeping = after >= WORTH_KEEPING || receipt.charge().key().isAppWide();
        return new Usage(
                name,
                after,
                moved ? 0 : Math.min(run + 1, 1 << 20),
                perPoint,
                reading.period(),
                moved || (read == percent && fresh) ? now : readAt,
                lastTake,
                read >= SLOW_FROM && percent < SLOW_FROM ? now + reading.period() : reliefAt,
                now + (worthKeeping ? reading.period() : Hold.LEASE),
                landed);
    }

    @Override
    public Count join(Count stored, Join join) {
        if (!(stored instanceof Usage other)) {
            return stored;
        }
        Usage newer = readAt > other.readAt ? this : other;
        return new Usage(
                name,
                newer.percent,
                newer.run,
                newer.callsAPoint,
                newer.period,
                newer.readAt,
                Math.max(lastTake, other.lastTake),
                newer.reliefAt,
                newer.expiresAt,
                flight.join(other.flight, join));
    }

    @Override
    public Level level(Charge charge, long now) {
        return new Level(now < expiresAt ? percent : 0, 100, 0);
    }
}
