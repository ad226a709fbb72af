package dev.respite.internal.execution;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.respite.limit.Block;
import dev.respite.platform.Scope;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * Gives each held call that has no turn a time to come back. Those that one scope holds get rising times within a small
 * spread, so that they return in the order in which they were held, and not all at once.
 */
final class ReturnOrder {
    private static final long MAX_SPREAD = 60_000;

    /** Half the spread is used up after so many calls. */
    private static final int HALFWAY = 100;

    private static final int MAX_SCOPES = 10_000;

    private final Cache<Scope, Sequence> sequences = Caffeine.newBuilder()
            .maximumSize(MAX_SCOPES)
            .executor(Runnable::run)
            .build();

    Block place(Block block, long now) {
        Instant until = block.until();
        // Under one percent of the wait, so that spreading costs a queue no time to speak of.
        long spread = Math.clamp((until.toEpochMilli() - now) / 120, 0, MAX_SPREAD);
        Instant retryAt = sequences.get(block.scope(), _ -> new Sequence()).next(until.toEpochMilli(), spread);
        return new Block(block.kind(), until, retryAt, block.scope(), block.rule(), block.basis());
    }

    /** The times that one scope gives. */
    private static final class Sequence {
        private long lastMicros = Long.MIN_VALUE;
        private long given;

        synchronized Instant next(long until, long spread) {
            // A time far beyond the end was given for a block that has since been released.
            if (lastMicros < until * 1_000 || lastMicros > (until + 2 * MAX_SPREAD) * 1_000) {
                given = 0;
                lastMicros = until * 1_000;
            } else {
                given++;
                long spreadOut = until + spread * given / (given + HALFWAY);
                // Many queues keep only milliseconds, so the steps get finer only when there are very many.
                lastMicros = Math.max(spreadOut * 1_000, lastMicros + (given <= 1_000 ? 1_000 : 1));
            }
            return Instant.EPOCH.plus(lastMicros, ChronoUnit.MICROS);
        }
    }
}
