package dev.respite.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.internal.state.Numbers.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NumbersTest {
    private static final Caller NOBODY = new Caller("", 1, 1, false);
    private static final Caller BIG = new Caller("big", 1, 1, false);

    private Numbers numbers = Numbers.from(1000, 0);

    private List<Long> take(Caller caller, int calls) {
        List<Long> given = new ArrayList<>();
        for (int i = 0; i < calls; i++) {
            given.add(numbers.of(caller, Numbers.NONE, false));
            numbers = numbers.with(caller, given.getLast(), false);
        }
        return given;
    }

    @Test
    void aCallThatManyHavePassedTakesANewNumber() {
        numbers = Numbers.inOneLane(1000, 1500, 0, 0, 1);

        assertThat(numbers.ahead(numbers.of(NOBODY, 1200, true))).isEqualTo(199);
        assertThat(numbers.ahead(numbers.of(NOBODY, 990, true))).isZero();
        assertThat(numbers.ahead(numbers.of(NOBODY, 800, true))).isEqualTo(500);
        assertThat(numbers.ahead(numbers.of(NOBODY, Numbers.NONE, true))).isEqualTo(500);
    }

    @Test
    void aCallThatHoldsANumberOfAForgottenPaceGetsOneOfTheFirst() {
        long held = take(NOBODY, 1).getFirst();

        numbers = Numbers.from(100_000, 500);

        assertThat(numbers.ahead(numbers.of(NOBODY, held, true))).isZero();
    }

    @Test
    void callsThatWereWaitingAlreadyGetTheFirstNumbers() {
        numbers = Numbers.from(1000, 2);
        List<Long> ahead = new ArrayList<>();

        for (boolean inLine : List.of(false, true, false, true, true)) {
            long number = numbers.of(NOBODY, Numbers.NONE, inLine);
            ahead.add(numbers.ahead(number));
            numbers = numbers.with(NOBODY, number, false);
        }

        assertThat(ahead).containsExactly(2L, 0L, 3L, 1L, 4L);
    }

    @Test
    void aNewTenantGoesNextAndThenAlternatesWithABacklog() {
        List<Long> backlog = take(BIG, 100);
        numbers = numbers.with(BIG, backlog.getFirst(), true);

        List<Long> later = take(new Caller("later", 1, 1, false), 3);

        assertThat(later).map(numbers::ahead).containsExactly(0L, 2L, 4L);
        assertThat(backlog.subList(1, 6)).map(numbers::ahead).containsExactly(1L, 3L, 5L, 6L, 7L);
    }

    @Test
    void aCostlyCallCountsAsSeveral() {
        List<Long> costly = take(new Caller("costly", 1, 5, false), 2);
        take(BIG, 100);

        assertThat(numbers.ahead(costly.getLast())).isEqualTo(5 + 5);
    }

    @Test
    void aBacklogThatNeverComesBackSoonStopsCounting() {
        take(new Caller("gone", 1, 1, false), 1000);
        List<Long> backlog = take(BIG, 100);

        backlog.subList(0, 50).forEach(number -> numbers = numbers.with(BIG, number, true));

        assertThat(numbers.ahead(backlog.get(50))).isZero();
    }

    @Test
    void thousandsOfTenantsShareFewLanesAndEachKeepsItsOrder() {
        IntStream.range(0, 5000)
                .forEach(i -> assertThat(take(new Caller("t" + i, 1, 1, false), 3))
                        .isSorted()
                        .doesNotHaveDuplicates());

        assertThat(numbers.lanes()).hasSizeLessThanOrEqualTo(160);
        assertThat(numbers.ahead(numbers.issued() + 1)).isEqualTo(15_000);
    }

    @Test
    void extremeWeightsAndCostsOverflowNothing() {
        assertThat(take(new Caller("light", Double.MIN_VALUE, Integer.MAX_VALUE, false), 1000))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(take(new Caller("heavy", Double.MAX_VALUE, 1, false), 1000))
                .isSorted()
                .doesNotHaveDuplicates();
    }
}
