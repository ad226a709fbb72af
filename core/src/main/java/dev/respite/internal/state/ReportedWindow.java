package dev.respite.internal.state;

import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.Terms;
import dev.respite.platform.Basis;

/**
 * A window whose remainder and end the replies report.
 *
 * <p>It keeps two figures for what is left. Say 10 were left, five calls have gone, and the only reply so far says 6.
 * By that reply, less the four still in flight, at least 2 are left. By our own count 5 are, which is exact unless
 * somebody else spends from the window too. So our own count is trusted until a reply says less than it does.
 *
 * <p>Replies arrive out of order and servers round their resets, so a reading only gives an interval in which its
 * window ends. Intervals that overlap are one window, and narrow each other. When the window ends, one more of the same
 * shape is assumed until a reply confirms it.
 *
 * @param reported what the replies say is left, which does not allow for the calls in flight
 * @param counted what is left by our own count, which does, but which leaves out what others spend
 * @param contested whether somebody else has been seen to spend from this window, or if it is assumed, from the last
 * @param earliestReset the window ends after this; for an assumed window, when the one before it ended
 * @param resetAt the window has ended by this
 * @param answeredAt when the last reply came
 */
public record ReportedWindow(
        String name,
        WindowShape shape,
        Source source,
        int reported,
        int counted,
        boolean contested,
        long earliestReset,
        long resetAt,
        long answeredAt,
        Flight flight)
        implements Count {
    /** How long the shape is remembered after the window's end. */
    private static final long MEMORY = 15 * 60_000;

    /** How long a call may be on its way to the server, and so fall into the window after the one it left in. */
    private static final long TRANSIT = 1_000;

    /** Where the current window's figures come from. */
    public enum Source {
        DOCUMENTATION,
        LAST_WINDOW,
        REPLY
    }

    static ReportedWindow documented(Terms terms) {
        int size = WindowShape.clamp(terms.documented());
        WindowShape shape = new WindowShape(size, true, terms.period(), true, terms.aligned(), WindowShape.ROUNDING);
        return new ReportedWindow(terms.name(), shape, Source.DOCUMENTATION, size, size, false, 0, 0, 0, Flight.NONE);
    }

    /** A window for a first reading to fill in, with the calls that left before it was known. */
    public static ReportedWindow unread(String name, Flight flight) {
        return new ReportedWindow(name, WindowShape.UNKNOWN, Source.LAST_WINDOW, 0, 0, false, 0, 0, 0, flight);
    }

    /** The window that holds an instant. A place ends with its window, even if its call still hangs. */
    private ReportedWindow at(long now) {
        if (now < resetAt || shape.size() == 0) {
            return this;
        }
        Flight carried = flight.since(resetAt - TRANSIT);
        int left = WindowShape.clamp(shape.size() - carried.units(now));
        Source next = source == Source.DOCUMENTATION ? source : Source.LAST_WINDOW;
        return new ReportedWindow(
                name,
                source == Source.REPLY
                        ? shape.beside(shape.outsider().after(contested ? counted - reported : 0))
                        : shape,
                next,
                shape.size(),
                left,
                contested,
                resetAt,
                shape.nextEnd(resetAt, now),
                answeredAt,
                carried);
    }

    private long left(long now) {
        long atLeast = reported - flight.units(now);
        return contested ? atLeast : Math.max(atLeast, counted);
    }

    /** What is left for us. Beside an outsider, one call may still take whatever the last reply showed. */
    private long room(Charge charge, long now) {
        if (shape.outsider().reach() == 0) {
            return left(now);
        }
        long flying = flight.units(now);
        long ours = shape.outsider().leaves(shape.size(), counted, reported, flying);
        return Math.max(ours, Math.min(left(now), flying == 0 ? charge.cost() : 0));
    }

    /** The window's size, or the user's cap on it. */
    public long limit(Charge charge) {
        long cap = charge.terms().limit();
        return cap > 0 ? Math.min(cap, shape.size()) : shape.size();
    }

    /** What the charge must leave unspent: all above the cap, and its reserve. One call always fits a whole window. */
    private long withheld(Charge charge) {
        long kept = shape.size() - limit(charge) + charge.reserveOf(limit(charge));
        return Math.min(kept, shape.size() - charge.cost());
    }

    @Override
    public long turnAt(Charge charge, long units, long from) {
        ReportedWindow window = at(from);
        Refills refills = new Refills(window.room(charge, from) - withheld(charge), shape.size() - withheld(charge));
        if (units <= refills.room()) {
            return from;
        }
        Refills.Slot slot = refills.slotOf(units, charge.cost(), window.shape.outsider());
        long lag = window.source == Source.REPLY ? 0 : shape.cycle() - shape.period();
        return window.resetAt + lag + slot.window() * shape.cycle() + slot.stagger(shape.period());
    }

    @Override
    public long horizon(Charge charge, long at) {
        return at(at).resetAt;
    }

    @Override
    public long capacityPerWindow(Charge charge) {
        return limit(charge);
    }

    @Override
    public long window(Charge charge) {
        return shape.period();
    }

    @Override
    public boolean refillsAtOnce() {
        return true;
    }

    /** Whoever spent from the last window may have begun on this one, so until a reply says, only half of it flies. */
    @Override
    public long flightRoom(Charge charge, long now) {
        ReportedWindow window = at(now);
        return contested
                        && window.source != Source.REPLY
                        && window.shape.outsider().reach() == 0
                ? window.flight.allowance(Math.max(charge.cost(), shape.size() / 2), now) - window.flight.units(now)
                : Long.MAX_VALUE;
    }

    @Override
    public boolean mayFitAfterReplies(Charge charge, long units, long now) {
        ReportedWindow window = at(now);
        return window.flight.units(now) > 0 && units <= window.reported - withheld(charge);
    }

    @Override
    public Basis basis() {
        return Basis.STATED;
    }

    @Override
    public boolean isExact(Charge charge) {
        return shape.sizeStated() && shape.periodStated();
    }

    @Override
    public boolean isReported() {
        return source != Source.DOCUMENTATION;
    }

    @Override
    public ReportedWindow take(Charge charge, long now) {
        ReportedWindow window = at(now);
        return window.with(
                window.reported, window.counted - charge.cost(), answeredAt, window.flight.depart(charge, now));
    }

    private ReportedWindow with(long newReported, long newCounted, long newAnsweredAt, Flight newFlight) {
        int byReplies = WindowShape.clamp(newReported);
        int byCount = WindowShape.clamp(newCounted);
        return new ReportedWindow(
                name, shape, source, byReplies, byCount, contested, earliestReset, resetAt, newAnsweredAt, newFlight);
    }

    @Override
    public ReportedWindow settle(Receipt receipt) {
        ReportedWindow landed = with(reported, counted, answeredAt, flight.land(receipt));
        Reading reading = receipt.reading();
        if (reading != null && reading.resetAt() > receipt.at()) {
            return landed.at(receipt.at()).learn(reading, receipt);
        }
        boolean ofLastWindow = source != Source.REPLY && receipt.sentAt() < earliestReset;
        return ofLastWindow || reading != null ? landed : landed.withoutReading(receipt);
    }

    /** The reply spoke of another of the call's limits or of none, or there was no reply. */
    private ReportedWindow withoutReading(Receipt receipt) {
        int cost = receipt.charge().cost();
        if (receipt.counted() == 0) {
            return with(reported, contested ? counted + cost : Math.min(reported, counted + cost), answeredAt, flight);
        }
        if (source == Source.LAST_WINDOW && !shape.sizeStated() && receipt.outcome() == Receipt.Outcome.ACCEPTED) {
            // The size was only inferred, perhaps from a single reply, and the server no longer speaks of it.
            return unread(name, Flight.NONE);
        }
        // A later call's reply may already include this one, so it never takes the figure below our own count.
        long lowered = contested ? reported - cost : Math.max(reported - cost, counted + flight.units(receipt.at()));
        return with(Math.min(reported, lowered), counted, receipt.at(), flight);
    }

    private ReportedWindow learn(Reading reading, Receipt receipt) {
        long now = receipt.at();
        long earliest = reading.resetAt() - WindowShape.ROUNDING - (reading.relative() ? receipt.latency() : 0);
        boolean confirmed = source == Source.REPLY;
        boolean endsEarlier = confirmed && reading.resetAt() <= earliestReset;
        boolean stale = confirmed
                ? endsEarlier && (receipt.sentAt() < answeredAt || !receipt.taken())
                : receipt.sentAt() < earliestReset && earliest < earliestReset;
        if (stale) {
            return this;
        }
        boolean same = confirmed && !endsEarlier && earliest < resetAt;
        WindowShape known =
                source == Source.DOCUMENTATION ? WindowShape.UNKNOWN : endsEarlier ? shape.withoutPeriod() : shape;
        WindowShape learned = known.learn(reading, receipt, flight.units(now));
        int remaining = WindowShape.clamp(reading.remaining());
        int atLeast = WindowShape.clamp(remaining - flight.units(now));

        // Only a call that overlapped the last reply can bring an older figure than that reply did.
        int byReplies = same && receipt.sentAt() <= answeredAt ? Math.min(reported, remaining) : remaining;
        boolean ownCountApplies = same || (!confirmed && shape.size() == learned.size());
        boolean othersSpend = ownCountApplies && remaining < counted;
        // What was spent before we first called may have been our own, before a restart.
        int byCount = ownCountApplies && !(othersSpend && source == Source.DOCUMENTATION) ? counted : atLeast;
        if (same && contested && remaining == 0 && receipt.outcome() == Receipt.Outcome.REJECTED) {
            // The place that it was refused had gone to somebody else.
            byCount += receipt.charge().cost();
        }
        if (ownCountApplies
                && receipt.sentAt() <= answeredAt
                && receipt.charge().terms().documented() > 0) {
            // Such a window is also counted by replies that do not show it. This figure may be older than they are.
            byReplies = (int) Math.min(byReplies, byCount + flight.units(now));
        }
        return new ReportedWindow(
                name,
                learned,
                Source.REPLY,
                byReplies,
                WindowShape.clamp(Math.max(byCount, byReplies - flight.units(now))),
                othersSpend || (same && contested),
                same ? Math.max(earliestReset, earliest) : earliest,
                same ? Math.min(resetAt, reading.resetAt()) : reading.resetAt(),
                now,
                flight);
    }

    @Override
    public Count join(Count stored, Join join) {
        if (!(stored instanceof ReportedWindow other)) {
            return stored;
        }
        ReportedWindow newer = answeredAt > other.answeredAt ? this : other;
        boolean same = Math.abs(resetAt - other.resetAt) <= WindowShape.ROUNDING;
        return newer.with(
                same ? Math.min(reported, other.reported) : newer.reported,
                same ? Math.min(counted, other.counted) : newer.counted,
                newer.answeredAt,
                flight.join(other.flight, join));
    }

    @Override
    public Level level(Charge charge, long now) {
        long used = shape.size() - at(now).left(now);
        return new Level(Math.max(0, used), limit(charge), now < resetAt ? resetAt : 0);
    }

    /** A server that has stopped reporting the window cannot confirm it, so an assumed one is not remembered. */
    @Override
    public long expiresAt() {
        return source == Source.REPLY ? resetAt + MEMORY : resetAt;
    }
}
