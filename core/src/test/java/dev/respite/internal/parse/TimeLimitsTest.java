package dev.respite.internal.parse;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The last value that each reader of times takes, and the first that it refuses. */
class TimeLimitsTest {
    private static final long NOW = Instant.parse("2026-12-10T15:00:00Z").toEpochMilli();
    private static final String IN_A_MINUTE = "Thu, 10 Dec 2026 15:01:00 GMT";

    @ParameterizedTest
    @CsvSource({
        "10000000000000000, 1e16",
        "100000000000000000, NaN",
        "0.0000000000000001, 1e-16",
        "0.00000000000000001, 0",
        ".5, NaN"
    })
    void aNumberHasAtMost17Digits(String text, double value) {
        assertThat(Double.valueOf(Times.number(text))).isEqualTo(Double.valueOf(value));
    }

    @Test
    void aUnixTimeOfTwelveDigitsIsInMilliseconds() {
        assertThat(Times.instant("99999999999", NOW)).isEqualTo(99_999_999_999_000.0);
        assertThat(Times.instant("100000000000", NOW)).isEqualTo(1e11);
    }

    @ParameterizedTest
    @CsvSource({"512, true", "513, false"})
    void aDateIsLookedForInAtMost512Characters(int length, boolean found) {
        String date = " ".repeat(length - IN_A_MINUTE.length()) + IN_A_MINUTE;

        assertThat(Times.instant(date, NOW) == NOW + 60_000).isEqualTo(found);
        assertThat(Times.skew(Map.of("date", date), NOW)).isEqualTo(found ? 60_000 : 0);
        assertThat(Times.retryAfter(Map.of("retry-after", date), NOW)).isEqualTo(found ? NOW + 60_000 : Times.NONE);
    }

    @Test
    void anAgeOrASkewIsBelievedUpTo35Days() {
        assertThat(Times.skew(Map.of("date", IN_A_MINUTE, "age", "3024000"), NOW))
                .isEqualTo(Times.HORIZON + 60_000);
        assertThat(Times.skew(Map.of("date", IN_A_MINUTE, "age", "3024001"), NOW))
                .isEqualTo(60_000);
        assertThat(Times.at(NOW + 1.0, NOW, Times.HORIZON)).isEqualTo(Times.NONE);
        assertThat(Times.at(NOW + 1.0, NOW, Times.HORIZON + 1)).isEqualTo(NOW + 1);
    }
}
