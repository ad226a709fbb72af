package dev.respite.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulerTest {
    private static final Run DAY = Run.of("scheduler");

    @Test
    void everyPostIsPublishedOnce() {
        assertThat(DAY.exitCode()).isZero();
        assertThat(DAY.err()).isEmpty();
        assertThat(DAY.out())
                .startsWith("1000 accounts schedule 6640 posts")
                .contains("6640 published once, 0 lost, 0 duplicated");
        assertThat(DAY.out().lines()).allMatch(line -> line.length() <= 120);
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "meta", "linkedin", "pinterest", "tiktok"})
    void eachPlatformsLimitIsMetAndDefersMorePostsThanItRefuses(String platform) {
        List<String> row = DAY.row(platform);
        assertThat(row.get(1)).as("published").isEqualTo(row.get(0));
        assertThat(Integer.parseInt(row.get(2))).as("deferred").isGreaterThan(Integer.parseInt(row.get(3)));
    }
}
