package dev.respite.limit;

import static dev.respite.limit.Counter.FITS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.internal.rules.CountType;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Ledger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SlidingCounterTest extends Counting<SlidingCounter> {
    private static final long WINDOW = 1_000;

    SlidingCounterTest() {
        super(new SlidingCounter());
    }

    private static Charge cost(int cost) {
        return new Charge(COUNT, CountType.SLIDING, cost, 10, WINDOW, 0, false, 0);
    }

    @Test
    void aChargeFitsOnceEnoughOfTheOldestHaveLeft() {
        counter.take(cost(2), 100);
        counter.take(cost(5), 300);
        counter.take(cost(3), 200);

        assertThat(counter.fitsAt(cost(0), 300)).isEqualTo(FITS);
        assertThat(counter.fitsAt(cost(2), 300)).isEqualTo(1_100);
        assertThat(counter.fitsAt(cost(3), 300)).isEqualTo(1_200);
        assertThat(counter.fitsAt(cost(11), 300)).isEqualTo(1_300);
        assertThat(counter.fitsAt(cost(2), 1_099)).isEqualTo(1_100);
        assertThat(counter.fitsAt(cost(2), 1_100)).isEqualTo(FITS);
    }

    @Test
    void aCallStaysUntilAWholeWindowAfterItsEndUnlessItWasNeverSent() {
        counter.take(cost(4), 100);
        counter.take(cost(1), 100);

        end(cost(4), Outcome.UNCOUNTED, 100, 600);
        assertThat(counter.level(cost(0), 600)).isEqualTo(new Level(5, 10, 1_100));

        end(cost(1), Outcome.NOT_SENT, 100, 700);
        assertThat(counter.level(cost(0), 700)).isEqualTo(new Level(4, 10, 1_600));
        assertThat(counter.expiresAt()).isEqualTo(1_600);

        assertThat(counter.level(cost(0), 1_600)).isEqualTo(new Level(0, 10, 0));
        assertThat(counter.expiresAt()).isZero();
    }

    @Test
    void itAgreesWithAPlainListOfCalls() {
        record Entry(long sentAt, int cost) {}
        Random random = new Random(1);
        List<Entry> entries = new ArrayList<>();
        for (long now = 100; now < 100_000; now += random.nextInt(60)) {
            if (entries.isEmpty() || random.nextInt(4) > 0) {
                Entry entry = new Entry(now - random.nextInt(100), 1 + random.nextInt(3));
                counter.take(cost(entry.cost()), entry.sentAt());
                entries.add(entry);
            } else {
                Entry entry = entries.remove(random.nextInt(entries.size()));
                end(cost(entry.cost()), Outcome.NOT_SENT, entry.sentAt(), now);
            }
            long start = now - WINDOW;
            entries.removeIf(entry -> entry.sentAt() <= start);
            List<Long> ends = entries.stream()
                    .map(entry -> entry.sentAt() + WINDOW)
                    .sorted()
                    .toList();

            assertThat(counter.level(cost(0), now))
                    .isEqualTo(new Level(
                            entries.stream().mapToInt(Entry::cost).sum(), 10, ends.isEmpty() ? 0 : ends.get(0)));
            assertThat(counter.expiresAt()).isEqualTo(ends.isEmpty() ? 0 : ends.get(ends.size() - 1));
        }
    }
}
