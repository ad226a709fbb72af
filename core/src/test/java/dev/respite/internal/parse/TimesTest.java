package dev.respite.internal.parse;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    private static final long NOW = Instant.parse("2026-03-10T15:00:00Z").toEpochMilli();

    private static long waitFor(String value) {
        return Times.retryAfter(Map.of("retry-after", value), NOW) - NOW;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            120                                | 120000
            001                                | 1000
            0.503                              | 503
            2.0                                | 2000
            292.052427053                      | 292053
            3024000                            | 3024000000
            0,120                              | 120000
            7, NaN, 3                          | 7000
            "45"                               | 45000
            30s                                | 30000
            30 Seconds                         | 30000
            1m0s                               | 60000
            1h2m3.5s                           | 3723500
            250ms                              | 250
            2 min                              | 120000
            1773154845                         | 45000
            1773154845500                      | 45500
            Tue, 10 Mar 2026 15:02:00 GMT      | 120000
            tue, 10 mar 2026 15:02:00 gmt      | 120000
            Fri, 10 Mar 2026 15:02:00 UTC      | 120000
            Tuesday, 10-Mar-26 15:02:00 GMT    | 120000
            Tue, 10-Mar-2026 15:02:00 GMT      | 120000
            Tue Mar 10 15:02:00 2026           | 120000
            Wed Apr  1 15:00:00 2026           | 1900800000
            Tue, 10 Mar 2026 15:01:60 GMT      | 120000
            Tue, 10 Mar 2026 16:02:00 +0100    | 120000
            Tue, 10 Mar 2026 14:02:00 GMT-01:00 | 120000
            Tue, 10 Mar 2026 07:02:00 PST      | 120000
            'Tue, 10 Mar 2026 16:02:00 CET'    | 120000
            2026-03-10T15:02:00Z               | 120000
            2026-03-10T16:02:00.25+01:00       | 120250
            5, Tue, 10 Mar 2026 15:02:00 GMT   | 120000
            Tue, 10 Mar 2026 15:02:00 GMT, 500 | 500000
            """)
    void usableValues(String value, long millis) {
        assertThat(waitFor(value)).isEqualTo(millis);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "0",
                "-43",
                "+1",
                "1e3",
                "0x1p4",
                "30d",
                "NaN",
                "Infinity",
                "²",
                "٣",
                ".",
                ".5.",
                "1.2.3",
                "Stuff",
                "3024001",
                "99999999999999999999",
                "1773154799",
                "1871404540",
                "Wed, 09 Nov",
                "Tue, 10 Mar 2026 15:00:00 GMT",
                "Fri, 31 Apr 2026 15:00:00 GMT",
                "Tue, 10 Mar 2026 25:00:00 GMT",
                "Tue, 10 Foo 2026 16:00:00 GMT",
                "Tue, 10 Mar 2026 16:00:00 ZBW",
                "Tue, 10 Mar 100000 16:00:00 GMT",
                "Friday, 31-Dec-99 23:59:59 GMT",
                "5 bananas",
                "-5s"
            })
    void unusableValues(String value) {
        assertThat(Times.retryAfter(Map.of("retry-after", value), NOW)).isEqualTo(Times.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Tue, 10 Mar 2026 15:00:02 GMT | 0   | 120
            Tue, 10 Mar 2026 14:59:58 GMT | 0   | 120
            Tue, 10 Mar 2026 15:00:03 GMT | 0   | 117
            Tue, 10 Mar 2026 13:00:00 UTC | 0   | 7320
            Tue, 10 Mar 2026 14:00:00 GMT | 3600 | 120
            Tue, 10 Mar 2026 15:01:00 GMT | -7  | 60
            Thu, 01 Jan 1970 00:00:00 GMT | 0   | 120
            yesterday                     | 0   | 120
            """)
    void anInstantIsCorrectedByDateAndAgeBeyondTwoSeconds(String date, String age, long seconds) {
        var headers = Map.of("retry-after", "Tue, 10 Mar 2026 15:02:00 GMT", "date", date, "age", age);

        assertThat(Times.retryAfter(headers, NOW) - NOW).isEqualTo(seconds * 1000);
    }

    @Test
    void aClockThatIsYearsOutIsCorrectedToo() {
        var headers = Map.of("retry-after", "Tue, 10 Mar 2026 15:02:00 GMT", "date", "Tue, 10 Mar 2026 15:00:00 GMT");

        assertThat(Times.retryAfter(headers, 1000)).isEqualTo(121_000);
    }

    @Test
    void aValuePastTheLengthLimitIsNotParsed() {
        assertThat(Times.retryAfter(Map.of("retry-after", "5,".repeat(257)), NOW))
                .isEqualTo(Times.NONE);
        assertThat(waitFor("5,".repeat(256))).isEqualTo(5000);
    }
}
