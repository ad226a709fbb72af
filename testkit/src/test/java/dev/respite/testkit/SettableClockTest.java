package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SettableClockTest extends Scenario {
    @Test
    void losesNoAdvanceBetweenThreads() {
        IntStream.range(0, 10_000).parallel().forEach(i -> clock.advance(Duration.ofMillis(1)));
        assertThat(clock.millis()).isEqualTo(START.toEpochMilli() + 10_000);
    }

    @Test
    void aViewInAnotherZoneMovesAlong() {
        Clock view = clock.withZone(ZoneOffset.ofHours(9));
        clock.set(Instant.EPOCH);
        assertThat(view.instant()).isEqualTo(Instant.EPOCH);
        assertThat(view.getZone()).isEqualTo(ZoneOffset.ofHours(9));
    }

    @Test
    void doesNotAdvanceBackwards() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> clock.advance(Duration.ofSeconds(-1)))
                .withMessageContaining("set()");
    }
}
