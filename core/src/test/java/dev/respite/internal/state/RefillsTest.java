package dev.respite.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefillsTest {
    @ParameterizedTest
    @CsvSource({"0, 2", "30, 4", "50, 5", "97, 5"})
    void anOutsiderIsLeftAtMostHalfOfEachWindow(int taken, long windowOfThe300th) {
        assertThat(new Refills(0, 100).slotOf(300, 1, new Outsider(taken, 96)).window())
                .isEqualTo(windowOfThe300th);
    }
}
