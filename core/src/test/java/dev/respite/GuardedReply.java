package dev.respite;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Platform;
import dev.respite.testkit.SettableClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What must hold of a guard, whatever reply it is given. */
public final class GuardedReply {
    private static final Duration HORIZON = ofDays(35);

    private GuardedReply() {}

    /** The server gives the same reply to each call, and the caller comes back whenever its block ends. */
    public static void assertHarmless(Platform platform, Call call, Reply reply, Instant now) {
        SettableClock clock = SettableClock.at(now);
        Guard guard = Guard.builder(platform).clock(clock).build();
        try (Log log = new Log()) {
            for (Call next : List.of(call, call, call.background(), call.account("other"), call)) {
                guard.attempt(next, () -> reply)
                        .peekLeft(block -> assertEndsInTime(block, clock.instant()))
                        .peek(result -> assertThat(result).isSameAs(reply));
                guard.blocks().forEach(block -> assertEndsInTime(block, clock.instant()));
                guard.budgets().forEach(budget -> assertThat(budget.used()).isNotNegative());
                guard.check(next).ifPresent(block -> {
                    assertEndsInTime(block, clock.instant());
                    clock.advance(Duration.between(clock.instant(), block.until()));
                });
            }
            clock.advance(HORIZON);

            assertThat(guard.check(call)).isEmpty();
            assertThat(log.lines()).noneMatch(line -> line.startsWith("Ignored a fault"));
        }
    }

    private static void assertEndsInTime(Block block, Instant now) {
        assertThat(Duration.between(now, block.until()))
                .as("%s", block)
                .isPositive()
                .isLessThanOrEqualTo(HORIZON);
    }
}
