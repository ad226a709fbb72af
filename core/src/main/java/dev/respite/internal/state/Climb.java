package dev.respite.internal.state;

/**
 * The search for a rate that only refusals show. It suits token buckets, and fixed and sliding windows.
 *
 * <p>Two rates enclose the true one. The calls that passed between two refusals, divided by the time that they and the
 * pause after them took, is no more than the server allows. The pace at which the second refusal came is too much. Calls
 * start again just under the first rate and climb to the second, over three times as many calls as passed before. So
 * each refusal brings the two closer, and the next one later.
 *
 * <p>Say 100 calls pass at once, and 64 s later the server takes calls again. That measures 1.6 a second. The pace starts
 * at 1.5 and heads for eight times the measure, but after 100 calls it is refused, at 5.1. The next climb heads for 5.1 and
 * is refused at 2.8, and so on. A climb that is not refused goes on, until it has found that there is no limit.
 *
 * <p>Some servers refuse a call now and then at any pace, and slowing down does not help. So a climb outlives refusals
 * that it can pay for: each call that passes earns a credit, and a refusal costs 24. A pace that is really too fast is
 * refused ever more often, and soon runs out. One call in 200 hardly ever does, even when two come close together.
 *
 * <p>A server that refuses one call in 20 does use up the credit. Each short climb then measures a little less than the
 * last, without end. A real limit stops such a fall, since a pace below it is not refused. So the falls are added up, and
 * once they come to 100% the search is given up: nothing is held back, and a refusal costs only 2.
 *
 * @param measured what passed in the last climb; with no calls in it, only how long the first pause has lasted
 * @param current what has passed in this one
 * @param refusedPace the calls a millisecond at which the last climb ended
 * @param credit the calls that have passed in this climb, less what its refusals have cost
 * @param slowedInVain the recent falls of the measure, less its rises, in percent
 */
public record Climb(Stretch measured, Stretch current, double refusedPace, long credit, double slowedInVain) {
    static final Climb NONE = new Climb(Stretch.NONE, Stretch.NONE, 0, 0, 0);

    /** The share of the measured rate at which a climb starts. */
    private static final double START = 0.95;

    /** Its top is no more than this many times the measured rate. */
    private static final double STEEPEST = 8;

    /** How many times the measured calls it takes to the top, and how many calls at most. */
    private static final double LENGTH = 3;

    private static final double LONGEST = 6_000;

    /** Past the top, the pace doubles with each further length. After so many lengths there is no limit. */
    private static final int LAST_LENGTH = 5;

    /** The least weight that the earlier measurement keeps in a new one. */
    private static final double MEMORY = 0.25;

    private static final double MEMORY_IF_CUT_SHORT = 0.9;

    private static final int REFUSAL_COST = 24;

    private static final int COST_IF_RANDOM = 2;

    /** The most that one fall counts for, in percent. A limit that has really been cut explains a steep one. */
    private static final int STEEPEST_FALL = 15;

    /** How much more a fall counts if the refused pace was below a rate that has passed before. */
    private static final int WEIGHT_BELOW_THE_MEASURE = 3;

    /** How much of the sum each climb keeps, so that old swings about a real limit fade. */
    private static final double FALLS_KEPT = 0.995;

    private static final int GIVES_UP_AT = 100;

    /** The most credit that counts at a refusal, so that a long calm does not pay for a long run of them. */
    private static final int MOST_SAVED = 3 * REFUSAL_COST;

    /** A server that has refused at random is taken to have stopped doing so at this much credit. */
    private static final int CALM = 2_000;

    private static final double ROUGH_MILLIS = 5_000;

    /** So many calls go before the pace can change much, so their turns need not err on the early side. */
    private static final int NEAR = 64;

    /** Calls that passed, and the time that they took. Time in which no call was waiting is left out. */
    public record Stretch(double calls, double millis) {
        static final Stretch NONE = new Stretch(0, 0);

        Stretch plus(double moreCalls, double moreMillis) {
            return new Stretch(calls + moreCalls, millis + moreMillis);
        }
    }

    boolean hasPace() {
        return measured.calls > 0;
    }

    /** Calls a millisecond. The climb is steep at first, and slow near the top. */
    double pace() {
        double low = START * measuredRate();
        double progress = Math.min(progress(), LAST_LENGTH);
        return progress < 1 ? low * Math.pow(top() / low, Math.sqrt(progress)) : top() * Math.pow(2, progress - 1);
    }

    /**
     * How long so many calls take if all goes well: a few at the pace, more well above it, and later ones just above the
     * measure.
     */
    double timeAtLeast(long calls) {
        if (calls <= NEAR) {
            return calls / passed((int) calls / 2).pace();
        }
        if (isRough()) {
            return calls / Math.max(pace(), top());
        }
        double soon = Math.min((double) calls, measured.calls);
        double later = progress() < 1 ? measuredRate() * Math.pow(top() / measuredRate(), 0.1) : pace();
        return soon / Math.max(pace(), Math.sqrt(pace() * top())) + (calls - soon) / later;
    }

    /** Whether the measurement was so short that its pause may have been most of it. */
    boolean isRough() {
        return measured.millis < ROUGH_MILLIS;
    }

    private double top() {
        return Math.min(refusedPace, STEEPEST * measuredRate());
    }

    private double measuredRate() {
        return Math.min(measured.calls / measured.millis, refusedPace);
    }

    /** 0 at the start and 1 at the top. */
    private double progress() {
        return current.calls / Math.min(LENGTH * measured.calls, LONGEST);
    }

    boolean hasFoundNoLimit() {
        return hasPace() && progress() >= LAST_LENGTH;
    }

    /** With no limit, a climb is kept only while it outlives refusals, each of which would otherwise start a new search. */
    boolean isOver() {
        return hasFoundNoLimit() && credit >= Math.min(current.calls, CALM);
    }

    boolean wouldOutliveARefusal() {
        return hasPace() && credit > refusalCost();
    }

    private int refusalCost() {
        return isGivenUp() ? COST_IF_RANDOM : REFUSAL_COST;
    }

    boolean isGivenUp() {
        return slowedInVain >= GIVES_UP_AT;
    }

    /** With a pace, a costly call earns no more than another, since its refusal costs no more. */
    Climb passed(int cost) {
        long earned = hasPace() ? Math.min(cost, 1) : cost;
        return new Climb(measured, current.plus(cost, 0), refusedPace, credit + earned, slowedInVain);
    }

    Climb took(double millis) {
        return new Climb(measured, current.plus(0, millis), refusedPace, credit, slowedInVain);
    }

    /** For what turns out to belong to the last climb: the calls that were in flight at its end, or a longer pause. */
    Climb amended(int calls, double millis) {
        return new Climb(measured.plus(hasPace() ? calls : 0, millis), current, refusedPace, credit, slowedInVain);
    }

    Climb afterLoneRefusal(double pause) {
        long left = Math.min(credit, MOST_SAVED) - refusalCost();
        return new Climb(measured, current.plus(0, pause), refusedPace, left, slowedInVain);
    }

    /** The next climb. If no call has passed in this one, the last one's pause was only too short. */
    Climb ended(long pause) {
        if (current.calls == 0) {
            return new Climb(measured.plus(0, current.millis + pause), Stretch.NONE, refusedPace, 0, slowedInVain);
        }
        // A sliding window that is still crowded with the last climb's calls ends the next after a few, at any pace.
        boolean cutShort = current.calls < measured.calls * MEMORY;
        double kept = cutShort ? MEMORY_IF_CUT_SHORT : hasPace() ? MEMORY : 0;
        if (hasPace() && !isRough()) {
            // A long pause is the price of a whole window's calls, so short climbs before it must not forget them.
            kept = Math.max(kept, 1 - current.calls / measured.calls);
        }
        Stretch fresh = current.plus(kept * measured.calls, kept * measured.millis + Math.max(1, pause));
        double refusedAt = hasPace() ? pace() : Double.MAX_VALUE;
        double inVain = slowedInVainAfter(fresh);
        if (inVain >= GIVES_UP_AT) {
            Stretch pastTheLastLength = new Stretch(LAST_LENGTH * LONGEST, 0);
            return new Climb(measured, pastTheLastLength, Double.MAX_VALUE, MOST_SAVED, inVain);
        }
        return new Climb(fresh, Stretch.NONE, cutShort ? halfwayToTheTop() : refusedAt, 0, inVain);
    }

    private double slowedInVainAfter(Stretch fresh) {
        if (!hasPace()) {
            return 0;
        }
        double fall = 100 * Math.log(measured.calls / measured.millis / (fresh.calls / fresh.millis));
        double weight = fall > 0 && pace() < measuredRate() ? WEIGHT_BELOW_THE_MEASURE : 1;
        return Math.max(0, FALLS_KEPT * slowedInVain + Math.min(weight * fall, STEEPEST_FALL));
    }

    private double halfwayToTheTop() {
        return Math.max(Math.sqrt(pace() * top()), Math.min(top(), measuredRate() / START));
    }
}
