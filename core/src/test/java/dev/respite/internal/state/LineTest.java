package dev.respite.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LineTest {
    @Test
    void aFullLineWhoseJobsNeverReturnTakesBookingsAgain() {
        Group abandoned = new Group(0, 1_000, 2_000, 1_000, 2_000, Line.MAX_CALLS, Line.MAX_CALLS, Line.MAX_CALLS);
        Line line = new Line(List.of(abandoned), Spending.NONE, null);

        assertThat(line.isFull(2_000)).isTrue();
        assertThat(line.isFull(2_000 + Line.KEPT)).isFalse();
    }
}
