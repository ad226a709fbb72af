package dev.respite.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies of an entry that have gone apart meet again. */
class JoinTest {
    private static final Key KEY = Key.app("units");

    private static Hold hold(long until) {
        return Hold.of(Kind.STOP, "rule", Basis.GUESS, until, 0, until + 1_000);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void spendingComesOutExactHoweverOftenAndInWhateverOrderTheCopiesAreWritten(long seed) {
        Random random = new Random(seed);
        Spending[] copies = {Spending.NONE, Spending.NONE, Spending.NONE};
        Spending stored = Spending.NONE;
        long spent = 0;
        for (int step = 0; step < 500; step++) {
            int instance = random.nextInt(copies.length);
            if (random.nextBoolean()) {
                copies[instance] = copies[instance].plus(3, 1_000 + random.nextInt(4), instance, 0);
                spent += 3;
            } else {
                stored = copies[instance].join(stored, new Join(instance, false, 0));
                // Half the answers are lost.
                copies[instance] = random.nextBoolean() ? stored : copies[instance];
            }
        }

        for (int instance = 0; instance < copies.length; instance++) {
            stored = copies[instance].join(stored, new Join(instance, false, 0));
        }

        assertThat(stored.total(0)).isEqualTo(spent);
    }

    @Test
    void aStoreThatHasLostItsDataGetsBackWhatAnInstanceKnewOfTheOthers() {
        Spending known = Spending.NONE.plus(5, 1_000, 1, 0).plus(7, 1_000, 2, 0);

        assertThat(known.join(Spending.NONE, new Join(1, true, 0)).total(0)).isEqualTo(12);
    }

    @Test
    void anOldCopyNeverUndoesAReleaseOrShortensABlock() {
        ScopeState old = ScopeState.empty(KEY).block(hold(500), 10);
        ScopeState released = old.released(20);
        ScopeState longer = old.block(hold(900), 15);

        assertThat(old.joinBlocks(released, 30).hold()).isNull();
        assertThat(released.joinBlocks(old, 30).hold()).isNull();
        assertThat(old.joinBlocks(longer, 30).hold()).isEqualTo(longer.hold());
        assertThat(released.joinBlocks(longer, 30).hold())
                .as("one that the release did not know of")
                .isEqualTo(longer.hold());
    }

    @Test
    void aBlockAfterAReleaseStandsEvenIfItsInstancesClockIsBehind() {
        ScopeState released = ScopeState.empty(KEY).block(hold(500), 10).released(20);

        ScopeState again = released.block(hold(400), 5);

        assertThat(released.joinBlocks(again, 30).hold())
                .isEqualTo(again.hold())
                .isNotNull();
    }
}
