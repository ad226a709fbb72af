package dev.respite.internal.state;

import dev.respite.internal.rules.Reading;

/**
 * A percentage of a rolling window whose size the platform does not tell. It is turned into a number of calls, by
 * counting our own.
 *
 * <p>Say the header reads 95% when 1,900 of our calls are in the window. Then 1,900 is our limit, whoever else spends
 * the quota, and a place comes free when one of those calls is a window old. So a backlog can be given exact turns, and a
 * header that lags misleads only once. A later reading of 97% at 1,900 lowers the limit to 1,860. One that is well below
 * what our calls should make drops it, and the next climb to 95% finds the new one.
 *
 * <p>While there is no room, one call still goes every five minutes for a fresh reading, unless our own calls have
 * brought the usage to 98%.
 *
 * @param limit how many of our calls fit in a window; 0 until the usage has come near 95%
 * @param unexplained usage that our calls do not account for, as after a restart
 * @param answered our calls that the platform has counted, each until it leaves the window
 */
public record Usage(
        String name,
        boolean appWide,
        int percent,
        long period,
        long readAt,
        long lastTake,
        long limit,
        Unexplained unexplained,
        Spending answered,
        Flight flight)
        implements Count {
    private static final int FULL = 95;
    private static final int NEARLY_FULL = 85;
    private static final int NO_PROBES_FROM = 98;
    private static final int BACKGROUND_PAUSES_AT = 75;

    /** Below this, one account's reading is kept only while its calls are frequent. */
    private static final int WORTH_KEEPING = 50;

    private static final long HOUR = 3_600_000;

    /** Calls are logged in cells of 1/720 of the window, and once there are so many of those, of 1/60. */
    private static final int FINE_CELLS = 32;

    /**
     * Points that somebody else has spent, or we before we counted. They may leave the window at any time, so a limit that
     * was found beside them is found again a window later.
     */
    public record Unexplained(int points, long until) {
        static final Unexplained NONE = new Unexplained(0, 0);

        /** So few points are not worth a doubt. */
        private static final int FEW = 5;

        static Unexplained of(long points, long until) {
            return points > FEW ? new Unexplained((int) Math.min(points, FULL - 1), until) : NONE;
        }

        boolean hasEnded(long now) {
            return points > 0 && now >= until;
        }
    }

    /** A count for a first reading to fill in, with the calls that left before it was known. */
    public static Usage unread(String name, boolean appWide, Flight flight) {
        return new Usage(name, appWide, 0, 0, 0, 0, 0, Unexplained.NONE, Spending.NONE, flight);
    }

    @Override
    public long turnAt(Charge charge, long units, long from) {
        long probeAt = Math.max(from, Math.max(lastTake, readAt) + probeGap());
        if (charge.background() && percent >= BACKGROUND_PAUSES_AT) {
            return probeAt + units - 1;
        }
        if (limit == 0 || unexplained.hasEnded(from)) {
            return from;
        }
        long freed = freedAt(units, Math.max(1, charge.usable(limit)), from);
        if (answered.total(from) * FULL > limit * NO_PROBES_FROM) {
            // After an overrun the first call is a probe, and a header that still read 100% would renew the block.
            freed += lag();
        }
        boolean mostlyOurs = unexplained.points < FULL / 2;
        boolean probes = !mostlyOurs || (units == 1 && percent < NO_PROBES_FROM);
        return probes ? Math.min(freed, probeAt + units - 1) : freed;
    }

    /** When the last of so many calls finds a place. Later windows are taken to be free of what is unexplained. */
    private long freedAt(long units, long places, long from) {
        long flying = flight.units(from);
        long missing = units - (places - answered.total(from) - flying);
        if (missing <= 0) {
            return from;
        }
        long beyond = Math.max(0, units - places) * (FULL - unexplained.points) / FULL;
        long windows = (beyond + places - 1) / places;
        missing -= Math.max(0, units - places) - beyond + windows * places;
        long later = windows * (period + period / 720);
        if (missing <= 0) {
            return from + later + missing + places;
        }
        for (Spending.Cell cell : answered.after(from).cells()) {
            if (missing <= cell.units()) {
                return cell.until() + later + missing - 1;
            }
            missing -= cell.units();
        }
        return from + period + later + missing - 1;
    }

    @Override
    public long horizon(Charge charge, long at) {
        return limit == 0 ? at : at + period;
    }

    /** Calls in flight will raise the reading, so until the limit is known no more fly than could carry it to the top. */
    @Override
    public long flightRoom(Charge charge, long now) {
        int points = Math.max(1, (charge.background() ? BACKGROUND_PAUSES_AT : FULL) - percent);
        return Math.max(callsAPoint(now) * points, limit / 4) - flight.units(now);
    }

    @Override
    public long capacityPerWindow(Charge charge) {
        return limit > 0 ? limit : callsAPoint(readAt) * FULL;
    }

    @Override
    public long window(Charge charge) {
        return period;
    }

    /** At least. Our calls make at most all of the usage, and Meta's smallest quotas are 200 an hour and 4,800 a day. */
    private long callsAPoint(long now) {
        return Math.max(Math.max(2, 2 * period / HOUR), answered.total(now) / (percent + 1));
    }

    /** How far behind a header may be. */
    private long lag() {
        return period / 60;
    }

    /** Five minutes, or a twelfth of a window that is shorter than an hour. */
    private long probeGap() {
        return Math.min(period, HOUR) / 12;
    }

    @Override
    public boolean isReported() {
        return true;
    }

    @Override
    public Usage take(Charge charge, long now) {
        Usage current = unexplained.hasEnded(now) ? withLimit(0, Unexplained.NONE) : this;
        return new Usage(
                name,
                appWide,
                percent,
                period,
                readAt,
                now,
                current.limit,
                current.unexplained,
                answered,
                flight.depart(charge, now));
    }

    @Override
    public Usage settle(Receipt receipt) {
        Reading reading = receipt.reading();
        long now = receipt.at();
        long window = reading == null ? period : reading.period();
        long grain = Math.max(1, window / (answered.cells().size() < FINE_CELLS ? 720 : 60));
        long leavesAt = (now + window + grain - 1) / grain * grain;
        Spending logged =
                answered.plus(receipt.counted(), leavesAt, receipt.charge().instance(), now);
        Usage landed = new Usage(
                name, appWide, percent, window, readAt, lastTake, limit, unexplained, logged, flight.land(receipt));
        if (reading == null) {
            // The header is often absent. A reading that fresh replies no longer repeat ages out.
            boolean aged = receipt.outcome() == Receipt.Outcome.ACCEPTED && receipt.sentAt() >= readAt + probeGap();
            return aged ? landed.withReading(0, readAt).withLimit(0, Unexplained.NONE) : landed;
        }
        // Of the reading's limit, which the user may have lowered from 100.
        int read = (int) ((reading.limit() - reading.remaining()) * 100 / reading.limit());
        // A lower reading counts only from a call that left after the last reading came: an earlier one is just late.
        if (read <= percent && receipt.sentAt() < readAt) {
            return landed;
        }
        Usage updated = landed.withReading(read, now);
        if (readAt == 0) {
            updated = updated.withLimit(0, Unexplained.of(read, now + window));
        }
        if (updated.limit == 0 && read >= NEARLY_FULL && read < FULL) {
            return updated.projectedFrom(read, now);
        }
        if (read < FULL) {
            return updated.withRoomShown(now);
        }
        // While places come free and are taken again, a header that lags may show the top of the last window.
        boolean news = updated.limit == 0 || (read > percent && read > FULL + 1);
        return news ? updated.filledTo(read, now) : updated;
    }

    /** The platform has refused a call for this quota, whatever a header that lags may say. */
    public Usage refused(long now) {
        return filledTo(Math.max(percent, 100), now);
    }

    /** Carries the climb so far on to the top, once our own calls have made enough of it to tell. */
    private Usage projectedFrom(int read, long now) {
        double ours = read + 0.5 - unexplained.points;
        double calls = answered.total(now) + flight.units(now) / 2.0;
        return ours < FULL / 2.0 ? this : withLimit((long) (calls * (FULL - unexplained.points) / ours), unexplained);
    }

    private Usage filledTo(int usage, long now) {
        long fitting = Math.max(1, (answered.total(now) + flight.units(now)) * FULL / usage);
        if (limit == 0) {
            return withLimit(fitting, unexplained);
        }
        long lost = FULL - (FULL - unexplained.points) * fitting / limit;
        boolean crowdedOut = fitting < limit * 9 / 10;
        return withLimit(Math.min(limit, fitting), crowdedOut ? Unexplained.of(lost, now + period) : unexplained);
    }

    /** Raises the limit, going only by the calls that even a header that lags has seen and that it still counts. */
    private Usage withRoomShown(long now) {
        long seen = answered.total(now + lag()) - answered.total(now + period - lag());
        long fitting = seen * FULL / (percent + 1);
        if (limit == 0 || fitting <= limit) {
            return this;
        }
        return withLimit(fitting > limit * 11 / 10 ? 0 : fitting, unexplained);
    }

    private Usage withReading(int read, long at) {
        return new Usage(name, appWide, read, period, at, lastTake, limit, unexplained, answered, flight);
    }

    private Usage withLimit(long calls, Unexplained beside) {
        return new Usage(name, appWide, percent, period, readAt, lastTake, calls, beside, answered, flight);
    }

    @Override
    public Count join(Count stored, Join join) {
        if (!(stored instanceof Usage other)) {
            return stored;
        }
        Usage newer = readAt > other.readAt ? this : other;
        return new Usage(
                name,
                appWide,
                newer.percent,
                newer.period,
                newer.readAt,
                Math.max(lastTake, other.lastTake),
                newer.limit,
                newer.unexplained,
                answered.join(other.answered, join),
                flight.join(other.flight, join));
    }

    @Override
    public Level level(Charge charge, long now) {
        return new Level(percent, 100, 0);
    }

    @Override
    public long expiresAt() {
        boolean worthKeeping = percent >= WORTH_KEEPING || limit > 0 || appWide;
        return readAt + (worthKeeping ? period + probeGap() : Hold.LEASE);
    }
}
