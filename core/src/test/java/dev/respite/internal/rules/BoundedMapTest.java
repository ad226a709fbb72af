package dev.respite.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BoundedMapTest {
    @Test
    void itKeepsWhatIsInUseAndForgetsTheRest() {
        BoundedMap<Integer, Integer> map = new BoundedMap<>(10);

        for (int key = 0; key < 1000; key++) {
            map.put(key, key);
            assertThat(map.get(0)).isZero();
        }

        assertThat(map.get(999)).isEqualTo(999);
        assertThat(IntStream.range(1, 980).mapToObj(map::get)).containsOnlyNulls();
    }
}
