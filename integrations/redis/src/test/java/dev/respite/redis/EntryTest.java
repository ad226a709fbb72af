package dev.respite.redis;

import static dev.respite.redis.Fixtures.HOUR;
import static dev.respite.redis.Fixtures.MINUTE;
import static dev.respite.redis.Fixtures.START;
import static dev.respite.redis.Fixtures.stop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.limit.Hold;
import dev.respite.platform.Scope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EntryTest {
    private static final Scope APP = Scope.app();
    private static final long NOW = START.toEpochMilli();

    private final Entry held = Entry.blank(APP).merge(stop(APP, NOW + HOUR), NOW);

    @Test
    void aLateCopyOfAHoldDoesNotUndoItsReleaseEvenByASlowClock() {
        Entry released = held.release(NOW - MINUTE);

        assertThat(released.join(held, NOW).hold()).isNull();
        assertThat(held.join(released, NOW).hold()).isNull();
    }

    @Test
    void aLateReleaseDoesNotEndALaterOrLongerHold() {
        Entry again = held.release(NOW).merge(stop(APP, NOW + MINUTE), NOW);
        Entry extended = held.merge(stop(APP, NOW + 2 * HOUR), NOW);

        assertThat(held.release(NOW).join(again, NOW)).isEqualTo(again);
        assertThat(held.release(NOW + MINUTE).join(extended, NOW).hold()).isEqualTo(extended.hold());
    }

    @Test
    void theMessagesOfAnyHistoryGiveItsLastStateInAnyOrderAndRepeated() {
        Random random = new Random(7);
        for (int run = 0; run < 500; run++) {
            long now = NOW;
            Entry last = held;
            List<Entry> messages = new ArrayList<>(List.of(held));
            for (int step = 0; step < 12; step++) {
                now += random.nextInt(3) * 20L * MINUTE;
                Hold hold = last.standing(now);
                last = switch (hold == null ? 0 : random.nextInt(5)) {
                    case 0 -> last.merge(stop(APP, now + random.nextInt(1, 4) * 10L * MINUTE), now);
                    case 1 -> last.release(now);
                    case 2 -> last.pass(hold, now);
                    default -> last.lease(hold, now);
                };
                messages.addAll(Collections.nCopies(2, Entry.parse(APP, last.text())));
            }
            Collections.shuffle(messages, random);

            Entry joined = Entry.blank(APP);
            for (Entry message : messages) {
                joined = message.join(joined, now);
            }
            assertThat(joined.standing(now)).as("run %d", run).isEqualTo(last.standing(now));
        }
    }
}
