package dev.respite.internal.state;

/**
 * A limit that shows itself only in refusals. Calls go evenly, at the pace that a {@link Climb} has reached, in the order
 * of their {@link Numbers}. A call of cost 3 counts as three.
 *
 * <p>One refusal measures nothing, and may be a stray. Until calls have passed between two there is no pace: one call flies,
 * and one more for each that passes.
 *
 * <p>A job queue that polls every 10 s brings back all the jobs of those seconds together. Spaced from then on, only one
 * would go at each poll. So after a silence, calls may go at once until they have caught up with the pace.
 *
 * @param nextAt when the next call may go, with the fraction of a millisecond that a fast pace needs
 * @param refusedAt when the last climb ended; 0 if the limit is only suspected
 * @param flight kept only while there is no pace
 */
public record LearnedRate(
        Climb climb,
        double nextAt,
        long firstRefusedAt,
        long refusedAt,
        long pausedUntil,
        Numbers numbers,
        Flight flight)
        implements Count {
    public static final String NAME = "learned-rate";

    /** No turn is further off than so many times the age of the first refusal, with no pace, a rough one and a better. */
    private static final double BLIND_REACH = 4;

    private static final double ROUGH_REACH = 2;
    private static final double REACH = 16;

    /** Without a pace, the limit is hoped to take so many calls in the time that it has been shut. */
    private static final double HOPED_CALLS = 100;

    /** A call that is early by this part of a gap goes, where it would be put off for nothing. The next keeps its time. */
    private static final double LEEWAY = 0.1;

    /** A quick reply, in milliseconds. */
    private static final long ROUND_TRIP = 100;

    private static final long SECOND = 1_000;
    private static final long MINUTE = 60_000;

    /** A call that is no later than this, in milliseconds, has followed the last without a break. */
    private static final double SILENCE = 2.0 * ROUND_TRIP;

    /** The longest silence that calls may catch up on. */
    private static final long LONGEST_POLL = 30 * SECOND;

    /** How long a refusal is remembered that has led to no pace. */
    private static final long BLIND_MEMORY = 15 * MINUTE;

    /** How long refusals are taken to be random before that is tested again, since a real limit may have come. */
    private static final long GIVEN_UP_FOR = 60 * MINUTE;

    /** For a limit that is only suspected. */
    public static LearnedRate untried(long now, Line line) {
        return new LearnedRate(Climb.NONE, 0, 0, 0, now, Numbers.from(now, line.length(now)), Flight.NONE);
    }

    public boolean wasRefused() {
        return refusedAt > 0;
    }

    /** A call that left at {@code sentAt} was refused, and none may go before {@code pauseEnd}. */
    public LearnedRate refused(long sentAt, long now, long pauseEnd) {
        long until = Math.max(pausedUntil, pauseEnd);
        long pause = Math.max(0, until - Math.max(now, pausedUntil));
        if (!wasRefused()) {
            return firstRefused(now, pause, until);
        }
        if (sentAt < refusedAt) {
            // It was in flight when the last climb ended, so it is no news.
            return new LearnedRate(
                    climb.amended(0, (double) pause), nextAt, firstRefusedAt, refusedAt, until, numbers, flight);
        }
        boolean searchAgain = climb.isGivenUp() && now - refusedAt > GIVEN_UP_FOR;
        if (climb.wouldOutliveARefusal() && pause < SECOND && !searchAgain) {
            // Only at a fast pace. At a slow one, going on too fast for a while costs more than a needless new climb.
            Climb goesOn = climb.afterLoneRefusal((double) pause);
            return new LearnedRate(goesOn, nextAt, firstRefusedAt, refusedAt, until, numbers, flight);
        }
        if (climb.hasFoundNoLimit()) {
            // What passed while there was no limit says nothing of this one.
            return firstRefused(now, pause, until);
        }
        // If it was catching up, the server has had all of the silence to recover, and not only the part that was used.
        // The refusal may still be a stray, so this at most halves the measure.
        double unused =
                climb.hasPace() ? Math.clamp(sentAt - nextAt, 0, climb.current().millis()) : 0;
        Climb next = climb.took(unused).ended(pause);
        return new LearnedRate(
                next, nextAt, firstRefusedAt, now, until, numbers, next.hasPace() ? Flight.NONE : flight);
    }

    private LearnedRate firstRefused(long now, long pause, long until) {
        return new LearnedRate(Climb.NONE.ended(pause), 0, now, now, until, numbers, flight);
    }

    /**
     * Whether a refusal of this call may only show that the pace is a little too fast. Then {@link #shortPause} is tried
     * first, where a block of a second would waste many calls.
     */
    public boolean mayBeJustTooFast(long sentAt) {
        return climb.hasPace() && (climb.credit() > 0 || sentAt < pausedUntil);
    }

    public long shortPause() {
        return (long) Math.min(SECOND, Math.ceil(2 / climb.pace()));
    }

    /** Whether no call has passed since a refusal ended the last climb, and the pauses have not yet doubled to half a minute. */
    public boolean isBrieflyShut() {
        return climb.credit() == 0 && pausedUntil - refusedAt < MINUTE / 2;
    }

    /** This rate with a number given to a call that waits, or with that of a call that goes marked as served. */
    public LearnedRate with(Numbers.Caller caller, long number, boolean goes) {
        if (goes && mayBeStray() && numbers.ahead(number) > 0) {
            return this;
        }
        Numbers changed = numbers.with(caller, number, goes);
        return new LearnedRate(climb, nextAt, firstRefusedAt, refusedAt, pausedUntil, changed, flight);
    }

    /**
     * While it may, whoever asks goes if there is room. The calls that the first pause put off are now at the back of the
     * user's queue, and holding back the whole queue for them would cost far more than the pause did.
     */
    private boolean mayBeStray() {
        return refusedAt == firstRefusedAt;
    }

    private long allowedInFlight(long now) {
        return flight.allowance(1 + climb.credit(), now);
    }

    @Override
    public String name() {
        return NAME;
    }

    /**
     * A job that is put off cannot be called back, and the pace is a guess, so turns err on the early side. They count
     * from the last call and not from now: that way the turns of jobs that never come back pass by themselves.
     */
    @Override
    public long turnAt(Charge charge, long units, long from) {
        if (climb.hasFoundNoLimit()) {
            return Math.max(from, pausedUntil);
        }
        long next = Math.max((long) nextAt, pausedUntil);
        // A call pays after it has gone, by the gap that it leaves, so its own cost does not delay it.
        long ahead = units - charge.cost();
        if (climb.hasPace()) {
            long turn = early(next, climb.timeAtLeast(ahead), climb.isRough() ? ROUGH_REACH : REACH);
            return from >= pausedUntil && turn - from <= LEEWAY / climb.pace() ? from : Math.max(from, turn);
        }
        long room = allowedInFlight(from) - flight.units(from);
        if (ahead < room || (room > 0 && mayBeStray() && climb.credit() > 0)) {
            return Math.max(from, next);
        }
        double shut = mayBeStray() ? SECOND : Math.max(SECOND, climb.measured().millis());
        double wait = ROUND_TRIP + (ahead + 1 - room) * shut / HOPED_CALLS / allowedInFlight(from);
        return Math.max(from, early(flight.units(from) > 0 ? Math.max(from, next) : next, wait, BLIND_REACH));
    }

    /** Hardly shortens a short wait, and keeps the longest within reach. */
    private long early(long start, double wait, double reachInAges) {
        double reach = reachInAges * Math.max(SECOND, wasRefused() ? start - firstRefusedAt : 0);
        return start + (long) Math.ceil(wait * reach / (wait + reach));
    }

    @Override
    public boolean mayFitAfterReplies(Charge charge, long units, long now) {
        return now >= pausedUntil && flight.units(now) > 0;
    }

    @Override
    public LearnedRate take(Charge charge, long now) {
        double gap = climb.hasPace() && !climb.hasFoundNoLimit() ? charge.cost() / climb.pace() : 0;
        double due = Math.max(nextAt, (double) pausedUntil);
        double late = Math.max(0, now - due);
        boolean afterSilence = late > SILENCE;
        // A silence was not the limit's doing: nobody asked. It counts only as far as calls catch up on it.
        double busy = gap + (afterSilence ? 0 : late);
        double countsFrom =
                afterSilence && gap > 0 ? Math.max(due, (double) (now - LONGEST_POLL)) : Math.max(nextAt, (double) now);
        Flight flying = climb.hasPace() ? flight : flight.depart(charge, now);
        return new LearnedRate(
                climb.took(busy), countsFrom + gap, firstRefusedAt, refusedAt, pausedUntil, numbers, flying);
    }

    @Override
    public LearnedRate settle(Receipt receipt) {
        Climb after = climb;
        if (receipt.outcome() == Receipt.Outcome.ACCEPTED) {
            int cost = receipt.charge().cost();
            after = receipt.sentAt() < refusedAt ? climb.amended(cost, 0) : climb.passed(cost);
        }
        return new LearnedRate(after, nextAt, firstRefusedAt, refusedAt, pausedUntil, numbers, flight.land(receipt));
    }

    @Override
    public Count join(Count stored, Join join) {
        if (!(stored instanceof LearnedRate other)) {
            return stored;
        }
        LearnedRate newer = refusedAt > other.refusedAt ? this : other;
        return new LearnedRate(
                newer.climb,
                Math.max(nextAt, other.nextAt),
                newer.firstRefusedAt,
                newer.refusedAt,
                Math.max(pausedUntil, other.pausedUntil),
                other.numbers,
                flight.join(other.flight, join));
    }

    @Override
    public Level level(Charge charge, long now) {
        return new Level(0, 0, 0);
    }

    /** A rate is for a backlog, so it is forgotten soon after the last call. A refusal with no call since is kept longer. */
    @Override
    public long expiresAt() {
        long measured = (long) climb.measured().millis();
        // One that has found no limit holds nothing back, and outlasts the jobs that its search has put off.
        long kept = climb.hasFoundNoLimit() ? BLIND_MEMORY : MINUTE;
        long idle = Math.max((long) nextAt, pausedUntil) + Math.max(kept, measured / 4);
        if (climb.hasPace()) {
            return climb.isOver() ? 0 : idle;
        }
        long forgotten = pausedUntil + Math.max(BLIND_MEMORY, measured);
        return wasRefused() && climb.credit() == 0 ? forgotten : Math.min(idle, forgotten);
    }
}
