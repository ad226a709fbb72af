package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WindowsTest {
    @Test
    void aSlidingWindowAgreesWithAFullLogEvenUnderAFlood() {
        Random random = new Random(7);
        SlidingWindows windows = new SlidingWindows(5, Duration.ofSeconds(1));
        List<Long> log = new ArrayList<>();
        long time = 0;
        for (int i = 0; i < 20_000; i++) {
            time += random.nextInt(i / 500 % 2 == 0 ? 600 : 10) + (random.nextInt(300) == 0 ? 1000 : 0);
            long now = time;
            log.removeIf(call -> call <= now - 1000);
            SlidingWindows.Window window = windows.at("key", now);
            assertThat(window.hasRoom(now)).isEqualTo(log.size() < 5);
            assertThat(window.percentUsed(now)).isEqualTo(Math.min(1000, log.size() * 20));
            assertThat(window.millisUntilRoom(now))
                    .isEqualTo(log.size() < 5 ? 0 : log.get(log.size() - 5) + 1000 - now);
            window.charge(now);
            log.add(now);
        }
    }

    @Test
    void endedWindowsAreDroppedAndLiveOnesKept() {
        FixedWindows fixed = FixedWindows.of(1, Duration.ofSeconds(1));
        SlidingWindows sliding = new SlidingWindows(1, Duration.ofSeconds(1));
        for (long now = 0; now < 100_000; now++) {
            fixed.at(now, now).charge(1);
            sliding.at(now, now).charge(now);
            long oldestLive = Math.max(0, now - 999);
            assertThat(fixed.at(oldestLive, now).allows(1)
                            || sliding.at(oldestLive, now).hasRoom(now))
                    .isFalse();
        }
        assertThat(List.of(fixed.kept(), sliding.kept())).allMatch(kept -> kept <= 2000);
    }
}
