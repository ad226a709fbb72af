package dev.respite.limit;

import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Why a call may not go now, and when it may.
 *
 * @param until the first instant at which the call may go
 * @param retryAt when to come back: {@code until} plus this caller's share of a spread, so that callers do not return
 *     as one. The spread is half a second for each minute of the wait, and at most a minute.
 * @param rule the id of the rule that started the block, or {@code budget.<name>} for a spent budget
 * @param basis whether {@code until} was stated, comes from a calendar, or is a guess
 */
public record Block(Kind kind, Instant until, Instant retryAt, Scope scope, String rule, Basis basis) {
    private static final long MAX_SPREAD = 60_000;

    /** A block as one caller meets it, from times in epoch milliseconds. */
    public static Block of(Kind kind, long until, Scope scope, String rule, Basis basis, long now) {
        // Under one percent, so that spreading costs a queue no time to speak of.
        long spread = Math.max(0, Math.min((until - now) / 120, MAX_SPREAD));
        long share = (long) (spread * ThreadLocalRandom.current().nextFloat());
        return new Block(kind, Instant.ofEpochMilli(until), Instant.ofEpochMilli(until + share), scope, rule, basis);
    }

    @Override
    public String toString() {
        return kind + " for " + scope + " until " + until + " (" + rule + (basis == Basis.GUESS ? ", a guess)" : ")");
    }
}
