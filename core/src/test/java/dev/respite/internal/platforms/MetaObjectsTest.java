package dev.respite.internal.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetaObjectsTest {
    @ParameterizedTest
    @CsvSource({"109, 109", "act_109, 109", "109_456, 109", "act_1_2, 1"})
    void anIdIsTheDigitsOfItsObject(String segment, String id) {
        assertThat(MetaObjects.id(segment)).isEqualTo(id);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "act_", "_1", "1_", "1_2_3", "1a", "1_a", "feed", "-1"})
    void otherSegmentsHaveNone(String segment) {
        assertThat(MetaObjects.id(segment)).isNull();
    }

    @Test
    void anIdHasAtMost32Digits() {
        assertThat(MetaObjects.id("act_" + "1".repeat(32))).hasSize(32);
        assertThat(MetaObjects.id("act_" + "1".repeat(33))).isNull();
    }
}
