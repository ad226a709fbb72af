package dev.respite.limit;

import static dev.respite.limit.Counter.AWAITS_REPLY;
import static dev.respite.limit.Counter.FITS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.internal.rules.CountType;
import dev.respite.internal.rules.Reading;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Ledger.Level;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportedCounterTest extends Counting<ReportedCounter> {
    private static final Charge ONE = cost(1);
    private static final long NOW = 100_000;
    private static final long RESET = 160_000;

    ReportedCounterTest() {
        super(new ReportedCounter());
    }

    private static Charge cost(int cost) {
        return new Charge(COUNT, CountType.REPORTED, cost, 0, 0, 0, false, 0);
    }

    private static Reading left(long remaining, long limit, long resetAt) {
        return new Reading(0, limit, remaining, resetAt, false, 0);
    }

    private void learn(long remaining) {
        overhear(ONE, left(remaining, 10, RESET), NOW, NOW);
    }

    @Test
    void aSpentWindowHoldsCallsUntilExactlyItsReset() {
        learn(0);

        assertThat(counter.fitsAt(cost(0), NOW)).isEqualTo(FITS);
        assertThat(counter.fitsAt(ONE, RESET - 1)).isEqualTo(RESET);
        assertThat(counter.level(ONE, RESET - 1)).isEqualTo(new Level(10, 10, RESET));
        assertThat(counter.level(ONE, RESET)).isEqualTo(new Level(0, 10, 0));
        assertThat(counter.expiresAt()).isEqualTo(RESET + 15 * 60_000);
        assertThat(fill(ONE, RESET)).isEqualTo(10);
    }

    @ParameterizedTest
    @CsvSource({"0, 220000", "90000, 250000"})
    void theNextWindowIsAsLongAsStatedOrElseAsTheLongestSeen(long period, long nextReset) {
        overhear(ONE, new Reading(0, 10, 5, RESET, false, period), NOW, NOW);
        answer(ONE, new Reading(0, 10, 4, RESET, false, period), NOW, NOW + 20_000);

        counter.take(ONE, RESET);

        assertThat(counter.level(ONE, RESET)).isEqualTo(new Level(1, 10, nextReset));
    }

    @Test
    void aWindowIsAssumedOnlyOnceWithoutAReplyToConfirmIt() {
        learn(0);
        counter.take(ONE, RESET);
        long assumedReset = counter.level(ONE, RESET).resetAt();

        assertThat(fill(ONE, assumedReset)).isEqualTo(1000);
    }

    @Test
    void aCallThatNeverReturnsKeepsItsPlaceUntilBothTheWindowAndItsLeaseAreOver() {
        learn(1);
        counter.take(ONE, NOW);
        assertThat(counter.fitsAt(ONE, RESET - 1)).isEqualTo(AWAITS_REPLY);
        assertThat(counter.level(ONE, RESET).used()).isZero();

        counter.take(ONE, RESET - 1);
        assertThat(counter.level(ONE, RESET + Hold.LEASE - 2).used()).isEqualTo(2);
        assertThat(counter.level(ONE, RESET + Hold.LEASE - 1).used()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"COUNTED, 8", "UNCOUNTED, 5", "NOT_SENT, 5"})
    void aReplyThatReportsNothingSpendsOnlyIfItWasCounted(Outcome outcome, long used) {
        learn(5);
        counter.take(cost(3), NOW);

        end(cost(3), outcome, NOW, NOW);

        assertThat(counter.level(ONE, NOW).used()).isEqualTo(used);
    }

    @Test
    void aCallOfTheLastWindowSpendsNothingOfThisOne() {
        learn(5);
        counter.take(ONE, RESET - 1);
        counter.take(ONE, RESET);

        end(ONE, Outcome.COUNTED, RESET - 1, RESET);
        end(ONE, Outcome.COUNTED, RESET, RESET);

        assertThat(counter.level(ONE, RESET).used()).isEqualTo(1);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "left before the reset and names the old window, -1, 999, 0",
        "left before the reset but names a later window, -1, 1000, 8",
        "left at the reset, 0, 999, 8",
        "names a time that has come, 0, 0, 0"
    })
    void aReplyJustAfterTheResetCountsOnlyIfItIsOfTheNewWindow(String what, long sent, long reset, long used) {
        learn(5);

        answer(ONE, left(2, 10, RESET + reset), RESET + sent, RESET);

        assertThat(counter.level(ONE, RESET).used()).isEqualTo(used);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a second earlier is stale, -1000, 1, 5, 0",
        "a little earlier is the same window, -999, 1, 9, -999",
        "a little later is the same window, 999, 9, 5, 0",
        "a second later is a new window, 1000, 9, 1, 1000"
    })
    void resetsWithinASecondAreOneWindow(String what, long shift, long remaining, long used, long reset) {
        learn(5);

        answer(ONE, left(remaining, 10, RESET + shift), NOW, NOW);

        assertThat(counter.level(ONE, NOW)).isEqualTo(new Level(used, 10, RESET + reset));
    }

    @ParameterizedTest
    @CsvSource({"3999, 5", "4000, 1"})
    void aRelativeResetIsAlsoAsUncertainAsTheCallWasSlow(long shift, long used) {
        learn(5);

        answer(ONE, new Reading(0, 10, 9, RESET + shift, true, 0), NOW, NOW + 3_000);

        assertThat(counter.level(ONE, NOW + 3_000).used()).isEqualTo(used);
    }

    @ParameterizedTest
    @CsvSource({"10, 10, 10, 10", "0, 7, 0, 10", "5, 7, 0, 10", "0, 0, 0, 3"})
    void aSizeThatIsMissingOrTooSmallIsWhatRemainsPlusTheCall(long size, long remaining, long stated, long limit) {
        overhear(cost(3), left(remaining, size, RESET), NOW, NOW);

        assertThat(counter.statedLimit()).isEqualTo(stated);
        assertThat(counter.level(ONE, NOW).limit()).isEqualTo(limit);
    }

    @Test
    void placesAreKeptForASecondForAsManyUncountedCallsAsHaveJustShownUp() {
        learn(7);
        overhear(ONE, left(6, 10, RESET), NOW, NOW);
        overhear(ONE, left(4, 10, RESET), NOW, NOW + 500);

        assertThat(fill(ONE, NOW + 900)).isEqualTo(1);
        assertThat(counter.fitsAt(cost(3), NOW + 1_499)).isEqualTo(NOW + 1_500);
        assertThat(fill(ONE, NOW + 1_500)).isEqualTo(3);
    }

    @Test
    void anUncountedCallWhoseReplyWasOvertakenKeepsAPlaceToo() {
        learn(4);
        overhear(ONE, left(9, 10, RESET), NOW, NOW + 100);

        assertThat(fill(ONE, NOW + 1_099)).isEqualTo(3);
        assertThat(fill(ONE, NOW + 1_100)).isEqualTo(1);
    }

    @Test
    void noMorePlacesAreKeptThanTheWindowHasSpent() {
        learn(9);
        for (long left : new long[] {6, 8, 7}) {
            overhear(ONE, left(left, 10, RESET), NOW, NOW);
        }

        assertThat(fill(ONE, NOW)).isEqualTo(2);
    }

    @Test
    void stragglersOfASecondAgoAreNotAddedToNewOnes() {
        learn(9);
        overhear(ONE, left(6, 10, RESET), NOW, NOW);
        overhear(ONE, left(5, 10, RESET), NOW, NOW + 1_000);

        assertThat(fill(ONE, NOW + 1_000)).isEqualTo(4);
    }
}
