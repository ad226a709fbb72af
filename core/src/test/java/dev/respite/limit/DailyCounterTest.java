package dev.respite.limit;

import static dev.respite.limit.Counter.FITS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.internal.rules.CountType;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Ledger.Level;
import org.junit.jupiter.api.Test;

class DailyCounterTest extends Counting<DailyCounter> {
    private static final long TONIGHT = 86_400_000;
    private static final long TOMORROW_NIGHT = 2 * TONIGHT;

    DailyCounterTest() {
        super(new DailyCounter());
    }

    private static Charge cost(int cost, long midnight) {
        return new Charge(COUNT, CountType.DAILY, cost, 10, 0, midnight, false, 0);
    }

    @Test
    void onlyACallThatWasNeverSentGetsItsCostBack() {
        counter.take(cost(3, TONIGHT), 1);
        counter.take(cost(4, TONIGHT), 1);

        end(cost(3, TONIGHT), Outcome.NOT_SENT, 1, 2);
        end(cost(4, TONIGHT), Outcome.UNCOUNTED, 1, 2);

        assertThat(counter.level(cost(0, TONIGHT), 2)).isEqualTo(new Level(4, 10, TONIGHT));
    }

    @Test
    void yesterdaysRefundIsNotTakenOffToday() {
        counter.take(cost(3, TONIGHT), TONIGHT - 1);
        counter.take(cost(4, TOMORROW_NIGHT), TONIGHT);

        end(cost(3, TONIGHT), Outcome.NOT_SENT, TONIGHT - 1, TONIGHT);

        assertThat(counter.level(cost(0, TOMORROW_NIGHT), TONIGHT).used()).isEqualTo(4);
        assertThat(counter.expiresAt()).isEqualTo(TOMORROW_NIGHT);
    }

    @Test
    void aFreeCallGoesEvenWhenTheDayIsOverspent() {
        counter.take(cost(11, TONIGHT), 1);

        assertThat(counter.fitsAt(cost(0, TONIGHT), 1)).isEqualTo(FITS);
        assertThat(counter.fitsAt(cost(1, TONIGHT), 1)).isEqualTo(TONIGHT);
    }
}
