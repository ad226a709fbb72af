package dev.respite.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.respite.internal.rules.Terms;
import org.junit.jupiter.api.Test;

class LearnedRateTest {
    private static final Charge CHARGE = new Charge(
            Key.account("a", "POST /items"), Terms.of(LearnedRate.NAME, Terms.Type.LEARNED_RATE), 1, false, 0, 1);

    private long now = 1_000_000;
    private LearnedRate rate = LearnedRate.untried(now, Line.EMPTY).refused(now, now, now + 1000);

    private void pass(int calls) {
        for (int i = 0; i < calls; i++) {
            now = rate.turnAt(CHARGE, 1, now);
            rate = rate.take(CHARGE, now)
                    .settle(new Receipt(CHARGE, true, Receipt.Outcome.ACCEPTED, 1, null, now, now));
        }
    }

    private void refuse(long pause) {
        rate = rate.refused(now, now, now + pause);
    }

    private double callsASecond() {
        return 1000 / (rate.take(CHARGE, now).nextAt() - Math.max((double) now, rate.nextAt()));
    }

    @Test
    void climbsFromJustUnderWhatPassedTowardsWhatWasRefused() {
        pass(100);
        refuse(64_000);
        assertThat(callsASecond()).isCloseTo(1.48, within(0.01));

        pass(100);
        assertThat(callsASecond()).isCloseTo(5.1, within(0.05));
        refuse(30_000);

        pass(100);
        assertThat(callsASecond()).isCloseTo(2.8, within(0.1));
    }

    @Test
    void aClimbThatIsNeverRefusedEndsInNoLimit() {
        pass(10);
        refuse(10_000);

        pass(149);
        assertThat(rate.expiresAt()).isGreaterThan(now);
        pass(1);
        assertThat(rate.expiresAt()).isLessThan(now);
    }

    @Test
    void aRefusalThatWasAlreadyInFlightLowersNothing() {
        pass(100);
        refuse(10_000);
        double before = callsASecond();

        rate = rate.refused(now - 1, now, now + 10_000);

        assertThat(callsASecond()).isEqualTo(before);
    }

    @Test
    void twoRefusalsCloseTogetherEndNoClimbButAThirdDoes() {
        pass(100);
        refuse(10_000);
        pass(50);
        double before = callsASecond();

        refuse(rate.shortPause());
        assertThat(callsASecond()).isCloseTo(before, within(0.01));

        pass(3);
        refuse(rate.shortPause());
        assertThat(callsASecond()).isGreaterThan(before);

        pass(3);
        refuse(rate.shortPause());
        assertThat(callsASecond()).isLessThan(before * 0.7);
    }

    /** A climb that has been refused every 50 calls, whatever its pace. */
    private void findNoLimitAmongStrays() {
        pass(10);
        refuse(1000);
        for (int stray = 0; stray < 10; stray++) {
            pass(50);
            refuse(rate.shortPause());
        }
    }

    @Test
    void refusalsAtAnyPaceHoldNothingBackAndAreForgottenOnceTheyStop() {
        findNoLimitAmongStrays();
        pass(1);

        assertThat(rate.turnAt(CHARGE, 1_000_000, now)).isEqualTo(now);
        pass(1000);
        assertThat(rate.expiresAt()).isGreaterThan(now);
        pass(1000);
        assertThat(rate.expiresAt()).isLessThan(now);
    }

    @Test
    void aRealLimitAfterStraysIsSearchedForAfresh() {
        findNoLimitAmongStrays();
        pass(1000);

        for (int refusal = 0; refusal < 3; refusal++) {
            refuse(1);
        }
        pass(10);
        refuse(10_000);

        assertThat(callsASecond()).isCloseTo(0.95, within(0.01));
    }

    /** Slowing down has not made these refusals any rarer. */
    private void beRefusedEveryTenthCall(int refusals) {
        for (int refusal = 0; refusal < refusals; refusal++) {
            pass(9);
            refuse(rate.climb().hasPace() ? rate.shortPause() : 1000);
        }
    }

    @Test
    void aFallThatMakesRefusalsNoRarerIsGivenUp() {
        beRefusedEveryTenthCall(5);
        assertThat(rate.turnAt(CHARGE, 1_000_000, now)).isGreaterThan(now + 1000);

        beRefusedEveryTenthCall(40);
        pass(1);

        assertThat(rate.turnAt(CHARGE, 1_000_000, now)).isEqualTo(now);
    }

    @Test
    void aRealLimitAfterThickRandomRefusalsIsSearchedForAfresh() {
        beRefusedEveryTenthCall(45);

        for (int refusal = 0; refusal < 36; refusal++) {
            refuse(1);
        }
        pass(10);
        refuse(10_000);

        assertThat(callsASecond()).isCloseTo(0.95, within(0.01));
    }

    @Test
    void aSearchThatWasGivenUpStartsAgainAfterAnHour() {
        beRefusedEveryTenthCall(45);
        now += 3_600_001;
        pass(9);

        refuse(rate.shortPause());

        assertThat(rate.climb().hasPace()).isFalse();
    }

    @Test
    void aCostlyCallPaysForNoMoreRefusalsThanAnother() {
        pass(100);
        refuse(10_000);
        Charge costly = CHARGE.withCost(25);
        now = rate.turnAt(costly, 25, now);
        rate = rate.take(costly, now).settle(new Receipt(costly, true, Receipt.Outcome.ACCEPTED, 25, null, now, now));

        assertThat(rate.climb().wouldOutliveARefusal()).isFalse();
    }

    @Test
    void turnsAreInOrderAndNoneIsFarOffWhileLittleIsKnown() {
        pass(1);
        refuse(1000);

        assertThat(rate.turnAt(CHARGE, 1, now)).isLessThan(rate.turnAt(CHARGE, 2, now));
        assertThat(rate.turnAt(CHARGE, 1_000_000, now))
                .isGreaterThan(rate.turnAt(CHARGE, 100, now))
                .isLessThan(now + 60_000);
    }

    @Test
    void aCallNearTheFrontGoesAtTheTurnThatItWasGiven() {
        pass(1000);
        refuse(600_000);
        pass(1000);
        refuse(1000);
        pass(1000);
        long turn = rate.turnAt(CHARGE, 21, now);

        pass(20);

        assertThat(rate.turnAt(CHARGE, 1, turn)).isEqualTo(turn);
    }

    @Test
    void aLongPauseAfterShortClimbsIsSpreadOverTheCallsBeforeThem() {
        pass(110);
        refuse(33_000);
        for (int calls : new int[] {54, 32, 16}) {
            pass(calls);
            refuse(1000);
        }

        refuse(30_000);

        assertThat(callsASecond()).isGreaterThan(1.3);
    }

    @Test
    void joiningKeepsTheLaterRefusalAndTheLongerPause() {
        LearnedRate earlier = rate.refused(now, now, now + 500_000);
        pass(20);
        refuse(2000);
        Join join = new Join(1, false, now);

        LearnedRate joined = (LearnedRate) rate.join(earlier, join);

        assertThat(joined.climb()).isEqualTo(rate.climb());
        assertThat(joined.pausedUntil()).isEqualTo(earlier.pausedUntil());
        assertThat(joined.join(earlier, join)).isEqualTo(joined);
    }
}
