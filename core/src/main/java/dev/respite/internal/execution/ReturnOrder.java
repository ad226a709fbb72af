package dev.respite.internal.execution;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.respite.limit.Block;
import dev.respite.platform.Scope;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Gives each held call that has no turn a time to come back. Those that one scope holds get rising times within a small
 * spread, so that they return in the order in which they were held, and not all at once.
 */
final class ReturnOrder {
    private static final long MAX_SPREAD = 60_000;

    /** Half the spread is used up after so many calls. */
    private static final int HALFWAY = 100;

    private static final int MAX_SCOPES = 10_000;

    /** The time that a scope has last given, and how many it gave before it. */
    private record Given(Instant retryAt, long number) {}

    private final Cache<Scope, Given> latest = Caffeine.newBuilder()
            .maximumSize(MAX_SCOPES)
            .executor(Runnable::run)
            .build();

    Block place(Block block, long now) {
        Instant until = block.until();
        // Under one percent of the wait, so that spreading costs a queue no time to speak of.
        long spread = Math.max(0, Math.min((until.toEpochMilli() - now) / 120, MAX_SPREAD));
        Given given = requireNonNull(latest.asMap().compute(block.scope(), (scope, last) -> next(last, until, spread)));
        return new Block(block.kind(), until, given.retryAt, block.scope(), block.rule(), block.basis());
    }

    private static Given next(@Nullable Given last, Instant until, long spread) {
        // A time far beyond the end was given for a block that has since been released.
        if (last == null || last.retryAt.isBefore(until) || last.retryAt.isAfter(until.plusMillis(2 * MAX_SPREAD))) {
            return new Given(until, 0);
        }
        long number = last.number + 1;
        Instant spreadOut = until.plusMillis(spread * number / (number + HALFWAY));
        // Many queues keep only milliseconds, so the steps get finer only when there are very many.
        Instant justAfter = last.retryAt.plusNanos(number <= 1_000 ? 1_000_000 : 1_000);
        return new Given(spreadOut.isAfter(justAfter) ? spreadOut : justAfter, number);
    }
}
