package dev.respite.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.Scenario;
import dev.respite.http.Reply;
import dev.respite.platform.Platforms;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server that allows one call in each of its minutes, and whose clock is a little behind ours. */
class ClockLagTest extends Scenario {
    private long servedMinute = -1;

    private Reply serve(long lagMillis, boolean sendsDate) {
        Instant serverNow = clock.instant().minusMillis(lagMillis);
        long minute = serverNow.getEpochSecond() / 60;
        int status = minute == servedMinute ? 429 : 200;
        servedMinute = minute;
        return reply(
                status,
                "{}",
                "x-rate-limit-limit: 1",
                "x-rate-limit-remaining: 0",
                "x-rate-limit-reset: " + (minute + 1) * 60,
                (sendsDate ? "Date: " : "X-Date: ")
                        + DateTimeFormatter.RFC_1123_DATE_TIME.format(serverNow.atOffset(ZoneOffset.UTC)));
    }

    @ParameterizedTest
    @CsvSource({"0, true, 0", "100, true, 1", "900, true, 1", "1900, true, 1", "900, false, 1", "1900, false, 1"})
    void aCallerAtTheEndOfEachBlockIsRefusedOnceAtMost(long lagMillis, boolean sendsDate, int expectedRefusals) {
        Guard guard = guard(Platforms.X).build();
        advance(30);
        int refusals = 0;

        for (int i = 0; i < 50; i++) {
            refusals += guard.attempt(TWEET, () -> serve(lagMillis, sendsDate)).isLeft() ? 1 : 0;
            clock.set(guard.check(TWEET).orElseThrow().until());
        }

        assertThat(refusals).isEqualTo(expectedRefusals);
        assertThat(clock.instant()).isBeforeOrEqualTo(START.plusSeconds((50 - refusals) * 60L + 2));
    }
}
