package dev.respite.internal.state;

import dev.respite.internal.rules.Terms;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import org.jspecify.annotations.Nullable;

/**
 * What has been spent since midnight. Failed calls stay charged.
 *
 * <p>A limit that is only assumed holds nothing back, but past it calls go cautiously. If 150 are assumed, call 151
 * goes alone. Each answer beyond the 150th then lets two more go, so an app that is allowed more soon runs freely, and
 * one that is not is refused once and not once for each of its workers.
 *
 * @param flight kept only while no limit is stated
 * @param spentLimit the stated limit that today's calls have used up, or 0
 * @param refusal the latest by the platform, if no limit is stated
 */
public record DailyTotal(
        String name,
        Spending spent,
        Flight flight,
        long spentLimit,
        @Nullable Refusal refusal) implements Count {
    private static final long DAY = 86_400_000;

    /** Beyond so many days, a change of the clocks no longer matters. */
    private static final int EXACT_DAYS = 40;

    /** How long after midnight the first calls are given to find a limit that nobody has stated. */
    private static final long SCOUTING = 30_000;

    private static final long FEW_CALLS = 16;

    /**
     * The platform has refused a call until midnight.
     *
     * @param passed what it had let pass by then; 0 unless the whole day was counted, as after a refusal the day before
     */
    public record Refusal(long midnight, long passed) {}

    @Override
    public long turnAt(Charge charge, long units, long from) {
        return turnAt(charge.terms().limit(), charge, units, from);
    }

    /**
     * A backlog behind a limit that nobody has stated is spread over the days by what a whole day has let pass. Until one
     * has been counted, a few more than are likely to fit come back first and find the limit. The rest would otherwise be
     * put off again for each second that this takes.
     */
    @Override
    public long turnAfterHold(Charge charge, long units, long holdEnd) {
        long limit = charge.terms().limit();
        if (limit > 0 || refusal == null || holdEnd < refusal.midnight) {
            return turnAt(limit, charge, units, holdEnd);
        }
        if (refusal.passed > 0) {
            return turnAt(refusal.passed, charge, units, holdEnd);
        }
        long scouts = charge.terms().assumed() * 3 / 2 + FEW_CALLS * charge.cost();
        return units <= scouts ? holdEnd : holdEnd + SCOUTING + units / charge.cost();
    }

    private long turnAt(long limit, Charge charge, long units, long from) {
        long usable = charge.usable(limit);
        Refills refills = new Refills(usable - spent.total(from), usable);
        if (limit == 0 || units <= refills.room()) {
            return from;
        }
        Refills.Slot slot = refills.slotOf(units, charge.cost());
        long midnight = horizon(charge, from);
        for (int day = 0; day < Math.min(slot.window(), EXACT_DAYS); day++) {
            midnight = horizon(charge, midnight);
        }
        return midnight + Math.max(0, slot.window() - EXACT_DAYS) * DAY + slot.stagger(DAY);
    }

    @Override
    public long horizon(Charge charge, long at) {
        return charge.terms().endOfDay(at);
    }

    @Override
    public long window(Charge charge) {
        return DAY;
    }

    @Override
    public boolean refillsAtOnce() {
        return true;
    }

    @Override
    public long flightRoom(Charge charge, long now) {
        long assumed = charge.terms().assumed();
        if (charge.terms().limit() > 0 || assumed == 0) {
            return Long.MAX_VALUE;
        }
        long answered = answered(now);
        long cautious = Math.abs(assumed - answered) + charge.cost();
        return flight.allowance(cautious, now) - flight.units(now);
    }

    /** Today's spending without the calls in flight. */
    public long answered(long now) {
        return Math.max(0, spent.total(now) - flight.units(now));
    }

    @Override
    public Basis basis() {
        return Basis.CALENDAR;
    }

    @Override
    public DailyTotal take(Charge charge, long now) {
        long limit = charge.terms().limit();
        Spending more = spent.plus(charge.cost(), horizon(charge, now), charge.instance(), now);
        // Cheap calls may still go once dear ones are turned away, but a new day or a new limit is a fresh start.
        boolean stillSpent = spentLimit == limit && now < spent.end();
        boolean usedUp = stillSpent || more.total(now) >= limit;
        return new DailyTotal(
                name, more, limit == 0 ? flight.depart(charge, now) : flight, usedUp ? limit : 0, refusal);
    }

    /** This total after it has held a call back, marked as used up if the limit itself was in the way. */
    public DailyTotal afterHolding(Charge charge, long now) {
        long limit = charge.terms().limit();
        return spent.total(now) + charge.cost() > limit ? new DailyTotal(name, spent, flight, limit, refusal) : this;
    }

    /** If so, the whole of today has been counted, and a call that has passed today shows that the limit has reset. */
    public boolean wasRefusedYesterday(Charge charge, long now) {
        return refusal != null && refusal.midnight <= now && horizon(charge, refusal.midnight) > now;
    }

    /** This total after a refusal until midnight. The calls in flight are taken to have passed until they are refused too. */
    public DailyTotal afterRefusal(Charge charge, long now) {
        long midnight = horizon(charge, now);
        long sent = wasRefusedYesterday(charge, now) ? spent.total(now) : 0;
        long before = refusal != null && refusal.midnight == midnight ? refusal.passed : sent;
        return new DailyTotal(
                name, spent, flight, spentLimit, new Refusal(midnight, Math.max(0, before - charge.cost())));
    }

    /** Whether a call's end could change the count, so that the store must hear of it. */
    public static boolean needs(Receipt receipt) {
        Terms terms = receipt.charge().terms();
        return terms.limit() == 0
                || receipt.counted() != receipt.charge().cost()
                || receipt.at() >= terms.endOfDay(receipt.sentAt());
    }

    @Override
    public DailyTotal settle(Receipt receipt) {
        Charge charge = receipt.charge();
        long now = receipt.at();
        // A call that was in flight over midnight may have been charged to the new day.
        boolean sameDay = now < horizon(charge, receipt.sentAt());
        long change = (long) receipt.counted() - (sameDay ? charge.cost() : 0);
        Spending after = spent.plus(change, horizon(charge, now), charge.instance(), now);
        return new DailyTotal(
                name, after, flight.land(receipt), change < 0 || now >= spent.end() ? 0 : spentLimit, refusal);
    }

    /** How a used-up limit is shown to listeners and operators. The count itself holds the calls back. */
    @Nullable
    Hold notice() {
        long midnight = spent.end();
        return spentLimit == 0 ? null : Hold.of(Kind.WAIT, "budget." + name, Basis.CALENDAR, midnight, 0, midnight);
    }

    @Override
    public Count join(Count stored, Join join) {
        if (!(stored instanceof DailyTotal other)) {
            return stored;
        }
        long usedUp = Math.max(
                join.now() < spent.end() ? spentLimit : 0, join.now() < other.spent.end() ? other.spentLimit : 0);
        return new DailyTotal(
                name,
                spent.join(other.spent, join),
                flight.join(other.flight, join),
                usedUp,
                other.refusal == null ? refusal : other.refusal);
    }

    @Override
    public Level level(Charge charge, long now) {
        return new Level(spent.total(now), charge.terms().limit(), horizon(charge, now));
    }

    @Override
    public long expiresAt() {
        return Math.max(spent.end(), refusal == null ? 0 : refusal.midnight + DAY + DAY / 24);
    }
}
