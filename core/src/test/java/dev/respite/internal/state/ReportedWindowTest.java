package dev.respite.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.Terms;
import java.time.ZoneOffset;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One window, and the calls that are put through it. Times are milliseconds. */
class ReportedWindowTest {
    private static final long NOW = 100_000;
    private static final long RESET = 160_000;
    private static final Charge ONE =
            new Charge(Key.account("a", "*"), Terms.of("calls", Terms.Type.REPORTED), 1, false, 0, 0);

    private ReportedWindow window = ReportedWindow.unread("calls", Flight.NONE);

    private static Reading left(long remaining, long resetAt) {
        return new Reading(0, 10, remaining, resetAt, false, 0);
    }

    private void learn(long remaining) {
        window = window.settle(new Receipt(ONE, false, Receipt.Outcome.ACCEPTED, 1, left(remaining, RESET), NOW, NOW));
    }

    private void end(Receipt.Outcome outcome, Reading reading, long sentAt, long now) {
        window = window.settle(
                new Receipt(ONE, true, outcome, outcome == Receipt.Outcome.NOT_SENT ? 0 : 1, reading, sentAt, now));
    }

    private void answer(Reading reading, long sentAt, long now) {
        end(Receipt.Outcome.ACCEPTED, reading, sentAt, now);
    }

    private void send(int calls, long now) {
        for (int i = 0; i < calls; i++) {
            window = window.take(ONE, now);
        }
    }

    private long room(long now) {
        return LongStream.rangeClosed(1, 1_000)
                .filter(units -> window.turnAt(ONE, units, now) == now)
                .count();
    }

    @Test
    void aSpentWindowHoldsCallsUntilExactlyItsResetAndLaterOnesUntilLaterWindows() {
        learn(0);

        assertThat(window.turnAt(ONE, 1, RESET - 1)).isEqualTo(RESET);
        assertThat(window.turnAt(ONE, 10, NOW)).isEqualTo(RESET + 9);
        assertThat(window.turnAt(ONE, 11, NOW)).isEqualTo(RESET + 61_000);
        assertThat(window.level(ONE, RESET - 1)).isEqualTo(new Level(10, 10, RESET));
        assertThat(room(RESET)).isEqualTo(10);
    }

    @Test
    void ourOwnCountIsTrustedUntilAReplyShowsThatSomebodyElseSpends() {
        learn(9);
        send(5, NOW);

        answer(left(5, RESET), NOW, NOW + 100);
        assertThat(room(NOW + 100)).isEqualTo(4);

        answer(left(3, RESET), NOW, NOW + 200);
        assertThat(room(NOW + 200)).isZero();
    }

    /** Three of a window's ten places go to somebody else, and the rest to our calls. */
    private void spendBesideAnOutsider(int windows) {
        for (int i = 0; i < windows; i++) {
            long now = NOW + 60_000L * i;
            for (int left : new int[] {9, 5, 4, 3, 2, 1, 0}) {
                send(1, ++now);
                answer(left(left, RESET + 60_000L * i), now, now);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 10, 40", "2, 7, 34", "3, 7, 31"})
    void anOutsiderIsLeftItsPartForAsLongAgainAsItHasBeenSeen(int windows, long room, long inFourWindows) {
        spendBesideAnOutsider(windows);
        long opens = RESET + 60_000L * (windows - 1);

        assertThat(room(opens)).isEqualTo(room);
        assertThat(LongStream.rangeClosed(1, 100).filter(units -> window.turnAt(ONE, units, opens) < opens + 230_000))
                .hasSize((int) inFourWindows);
    }

    @Test
    void whatAnOutsiderLeavesUnusedIsOursAndThenItIsForgotten() {
        spendBesideAnOutsider(3);
        long now = RESET + 120_000;

        for (int left = 9; left >= 0; left--) {
            assertThat(room(++now)).isPositive();
            send(1, now);
            answer(left(left, RESET + 180_000), now, now);
        }

        assertThat(room(RESET + 180_000)).isEqualTo(10);
    }

    @Test
    void aLateReadingDoesNotUndoACallWhoseReplyShowedAnotherLimit() {
        Terms published = new Terms("calls", Terms.Type.REPORTED, 0, 10, 0, 60_000, false, ZoneOffset.UTC);
        Charge charge = new Charge(ONE.key(), published, 1, false, 0, 0);
        window = ReportedWindow.documented(published)
                .take(charge, NOW)
                .take(charge, NOW)
                .take(charge, NOW);

        for (Reading reading : new Reading[] {left(9, RESET), null, left(8, RESET)}) {
            window = window.settle(new Receipt(charge, true, Receipt.Outcome.ACCEPTED, 1, reading, NOW, NOW + 100));
        }

        assertThat(room(NOW + 100)).isEqualTo(7);
    }

    @Test
    void aSlowReplyMovesNoTurn() {
        learn(2);
        long turn = window.turnAt(ONE, 500, NOW);
        send(1, NOW);

        answer(left(1, RESET), NOW, NOW + 900);

        assertThat(window.turnAt(ONE, 499, NOW + 900)).isEqualTo(turn);
    }

    @ParameterizedTest
    @CsvSource({"ACCEPTED, 4", "UNANSWERED, 4", "NOT_SENT, 5"})
    void aCallThatBringsNoReadingCountsUnlessItWasNeverSent(Receipt.Outcome outcome, long room) {
        learn(5);
        send(1, NOW);

        end(outcome, null, NOW, NOW + 100);

        assertThat(room(NOW + 100)).isEqualTo(room);
    }

    @Test
    void aLateReplyAboutAnotherLimitIsNotSubtractedTwice() {
        learn(9);
        send(2, NOW);
        answer(left(7, RESET), NOW, NOW + 100);

        answer(null, NOW, NOW + 200);

        assertThat(room(NOW + 200)).isEqualTo(7);
    }

    @Test
    void aPlaceEndsWithItsWindowUnlessItsCallHasOnlyJustLeft() {
        learn(9);
        send(4, RESET - 5_000);
        send(1, RESET - 100);

        assertThat(room(RESET)).isEqualTo(9);
    }

    @Test
    void aLaterReplyPutsAFarOffResetRight() {
        learn(9);
        send(1, NOW);
        answer(left(8, NOW + 30 * 86_400_000L), NOW, NOW + 100);
        send(1, NOW + 200);

        answer(left(7, RESET), NOW + 200, NOW + 300);

        assertThat(window.level(ONE, NOW + 300)).isEqualTo(new Level(3, 10, RESET));
        assertThat(window.turnAt(ONE, 18, NOW + 300)).isLessThan(RESET + 62_000);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a second earlier is stale, -1000, 1, 5, 0",
        "a little earlier is the same window, -999, 1, 9, -999",
        "a little later is the same window, 999, 9, 5, 0",
        "a second later is a new window, 1000, 9, 1, 1000"
    })
    void resetsOfOverlappingCallsWithinASecondAreOneWindow(
            String what, long shift, long remaining, long used, long reset) {
        learn(5);

        answer(left(remaining, RESET + shift), NOW - 1, NOW);

        assertThat(window.level(ONE, NOW)).isEqualTo(new Level(used, 10, RESET + reset));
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

        answer(left(2, RESET + reset), RESET + sent, RESET);

        assertThat(window.level(ONE, RESET).used()).isEqualTo(used);
    }

    @ParameterizedTest
    @CsvSource({"9, 61000", "5, 911250"})
    void aDocumentedPeriodGivesWayOnlyToAWindowThatWeBeganAndThatEndsSooner(long remaining, long cycle) {
        Terms terms = new Terms("calls", Terms.Type.REPORTED, 0, 0, 0, 900_000, false, ZoneOffset.UTC);
        Charge charge = new Charge(ONE.key(), terms, 1, false, 0, 0);

        window = window.settle(
                new Receipt(charge, false, Receipt.Outcome.ACCEPTED, 1, left(remaining, RESET), NOW, NOW));

        assertThat(window.turnAt(charge, remaining + 11, NOW)).isEqualTo(RESET + cycle);
    }
}
