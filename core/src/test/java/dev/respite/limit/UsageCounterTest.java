package dev.respite.limit;

import static dev.respite.limit.Counter.AWAITS_REPLY;
import static dev.respite.limit.Counter.FITS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.internal.rules.CountType;
import dev.respite.internal.rules.Reading;
import dev.respite.limit.Charge.Outcome;
import dev.respite.platform.Scope;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageCounterTest extends Counting<UsageCounter> {
    private static final long HOUR = 3_600_000;
    private static final long LONGEST_GAP = 300_000;
    private static final long NOW = 100 * HOUR;
    private static final Charge CALL = charge(COUNT, false);
    private static final Charge BACKGROUND = charge(COUNT, true);

    UsageCounterTest() {
        super(new UsageCounter());
    }

    private static Charge charge(Scope count, boolean background) {
        return new Charge(count, CountType.USAGE, 1, 0, 0, 0, background, 0);
    }

    private static Reading used(int percent) {
        return new Reading(0, 100, 100 - percent, 0, false, HOUR);
    }

    private void read(int percent, long now) {
        overhear(CALL, used(percent), now, now);
    }

    private void repeat(int percent, int times) {
        for (int i = 0; i < times; i++) {
            read(percent, NOW);
        }
    }

    private long percent(long now) {
        return counter.level(CALL, now).used();
    }

    @ParameterizedTest
    @CsvSource({"90, 3703", "91, 11111", "93, 100000", "94, 300000", "99, 300000", "100, 300000"})
    void theGapTriplesWithEachPointFrom90To94(int percent, long gap) {
        read(percent, NOW);

        assertThat(counter.fitsAt(CALL, NOW + gap - 1)).isEqualTo(NOW + gap);
        assertThat(counter.fitsAt(CALL, NOW + gap)).isEqualTo(FITS);
    }

    @ParameterizedTest
    @CsvSource({"49, false, 1000", "50, false, 80", "89, false, 2", "50, true, 50", "74, true, 2", "75, true, 0"})
    void callsInFlightMayNotCarryTheReadingPastThePointWhereTheySlow(int percent, boolean background, int most) {
        overhear(charge(Scope.app(), false), used(percent), NOW, NOW);

        assertThat(fill(charge(COUNT, background), NOW)).isEqualTo(most);
    }

    @Test
    void aPlaceComesBackWithItsReplyOrWhenItsLeaseEnds() {
        read(89, NOW);
        fill(CALL, NOW);
        end(CALL, Outcome.UNCOUNTED, NOW, NOW);

        assertThat(fill(CALL, NOW)).isEqualTo(1);
        assertThat(counter.fitsAt(CALL, NOW + Hold.LEASE - 1)).isEqualTo(AWAITS_REPLY);
        assertThat(fill(CALL, NOW + Hold.LEASE)).isEqualTo(2);
    }

    @Test
    void aPacedCallWaitsForTheReplyInFlightButAPausedOneDoesNot() {
        read(94, NOW);
        counter.take(CALL, NOW + 10);

        assertThat(counter.fitsAt(CALL, NOW + 10)).isEqualTo(AWAITS_REPLY);
        assertThat(counter.fitsAt(BACKGROUND, NOW + 10)).isEqualTo(NOW + 10 + LONGEST_GAP);
    }

    @ParameterizedTest
    @CsvSource({"99, 60000", "100, 300000"})
    void aReadingThatStandsStillShowsALargerQuotaUnlessItIsFull(int percent, long gap) {
        repeat(percent, 21);

        assertThat(counter.fitsAt(CALL, NOW)).isEqualTo(NOW + gap);
    }

    @ParameterizedTest
    @CsvSource({"3, 1, 3", "6, 2, 3", "40, 1, 4", "1, 4, 2"})
    void theCallsThatMoveAPointAreLearnedButAtMostDoubleAtATime(int calls, int rise, int callsAPoint) {
        repeat(94, calls);
        read(94 + rise, NOW);

        assertThat(counter.fitsAt(CALL, NOW)).isEqualTo(NOW + HOUR / 6 / callsAPoint);
    }

    @ParameterizedTest
    @CsvSource({"-1, 95", "0, 60"})
    void aFallCountsOnlyFromACallThatLeftAfterTheLastReading(long sent, long percent) {
        read(95, NOW);

        answer(CALL, used(60), NOW + sent, NOW + 10);

        assertThat(percent(NOW + 10)).isEqualTo(percent);
    }

    @ParameterizedTest
    @CsvSource({"-1, 0", "0, 10"})
    void onlyAFreshRepeatOfTheReadingStartsTheGapAgain(long sent, long delay) {
        read(95, NOW);

        answer(CALL, used(95), NOW + sent, NOW + 10);

        assertThat(counter.fitsAt(CALL, NOW + 10)).isEqualTo(NOW + delay + LONGEST_GAP);
    }

    @ParameterizedTest
    @CsvSource({"COUNTED, -1, 95", "COUNTED, 0, 0", "UNCOUNTED, 0, 95"})
    void aSuccessWithNoReadingClearsOneThatIsAWholeGapOld(Outcome outcome, long late, long percent) {
        read(95, NOW);
        long sentAt = NOW + LONGEST_GAP + late;

        end(CALL, outcome, sentAt, sentAt);

        assertThat(percent(sentAt)).isEqualTo(percent);
    }

    @Test
    void aReadingLastsForItsWindowAndAnAccountsLowOneIsNotKept() {
        read(49, NOW);
        assertThat(counter.expiresAt()).isEqualTo(NOW);

        read(50, NOW);
        assertThat(percent(NOW + HOUR - 1)).isEqualTo(50);
        assertThat(percent(NOW + HOUR)).isZero();
        assertThat(fill(CALL, NOW + HOUR)).isEqualTo(1000);
    }

    @Test
    void oneCallGoesAWindowAfterTheClimbTo90() {
        long late = NOW + HOUR - 1_000;
        read(90, NOW);
        read(95, late);

        assertThat(counter.fitsAt(CALL, late)).isEqualTo(NOW + HOUR);
        assertThat(counter.turn(NOW + HOUR, late)).isEqualTo(NOW + HOUR);
        assertThat(counter.turn(NOW + HOUR, late)).isEqualTo(NOW + HOUR);

        counter.take(CALL, NOW + HOUR);
        answer(CALL, used(95), NOW + HOUR, NOW + HOUR);
        assertThat(counter.fitsAt(CALL, NOW + HOUR)).isEqualTo(NOW + HOUR + LONGEST_GAP);
    }

    @ParameterizedTest
    @CsvSource({"89, 100, 100", "90, 3803, 7506", "93, 100100, 200100", "94, 300000, 300000"})
    void pacedCallersGetTurnsAGapApartWithinTheLongestGap(int percent, long second, long third) {
        read(percent, NOW);

        assertThat(counter.turn(NOW + 100, NOW)).isEqualTo(NOW + 100);
        assertThat(counter.turn(NOW + 100, NOW)).isEqualTo(NOW + second);
        assertThat(counter.turn(NOW + 100, NOW)).isEqualTo(NOW + third);
    }
}
