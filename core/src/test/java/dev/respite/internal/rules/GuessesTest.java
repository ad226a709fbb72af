package dev.respite.internal.rules;

import static java.time.Duration.ofHours;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Scenario;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Platforms;
import java.time.Instant;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How long each guess in a row is, where a reply gives no time. */
class GuessesTest extends Scenario {
    private static final RuleSpec THROTTLE = RuleSpec.of("rule", Kind.WAIT);

    private static Limit limit(RuleSpec rule, Instant now) {
        return PlatformSpec.of(Platforms.HTTP)
                .with(rule)
                .stateless
                .read(ITEMS, reply(429, ""), now.toEpochMilli())
                .limits()
                .get(0);
    }

    private static LongStream seconds(RuleSpec rule, IntToLongFunction interval) {
        Limit limit = limit(rule, START);
        return IntStream.range(0, 4)
                .mapToLong(strikes -> (limit.until(strikes, interval) - START.toEpochMilli()) / 1000);
    }

    @Test
    void aRetrysIntervalIsFollowedWhereItGrowsFasterThanDoubling() {
        assertThat(seconds(THROTTLE, attempt -> 1000 * (long) Math.pow(10, attempt)))
                .containsExactly(10L, 100L, 900L, 900L);
    }

    @Test
    void anIntervalOfZeroGivesWayToTheDefault() {
        assertThat(seconds(THROTTLE, attempt -> 0)).containsExactly(1L, 2L, 4L, 8L);
    }

    @Test
    void aCapWhoseGuessesAddUpToExactlyADayGoesOnAtItsCeiling() {
        RuleSpec cap = RuleSpec.cap("rule").guessing(ofHours(12), ofHours(12));

        assertThat(seconds(cap, Limit.DEFAULT_INTERVAL))
                .containsOnly(ofHours(12).toSeconds());
    }

    @ParameterizedTest
    @CsvSource({"23:58:59, GUESS, 23:59:59", "23:59:00, CALENDAR, 00:00:00", "23:59:30, CALENDAR, 00:00:00"})
    void anEarlyProbeIsSpentOnlyIfMidnightIsOverAMinuteAway(String now, Basis basis, String until) {
        RuleSpec doubtful = THROTTLE.until(EndTime.midnight(UTC)).with(RuleSpec.Trait.PROBE_FIRST);

        Limit limit = limit(doubtful, Instant.parse("2026-12-10T" + now + "Z")).atFirstSight();

        assertThat(limit.basis()).isEqualTo(basis);
        assertThat(limit.until().toString()).contains(until);
    }
}
