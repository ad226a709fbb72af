package dev.respite.internal.resilience4j;

import dev.respite.http.Reply;
import dev.respite.internal.rules.Limit;
import dev.respite.internal.rules.Verdict;
import dev.respite.platform.Kind;
import java.util.function.IntToLongFunction;

/** A limit in one reply, and what a stock Retry or CircuitBreaker, which remember no earlier reply, should do about it. */
public record FoundLimit(Reply reply, Limit limit, Verdict verdict, long now, long maxWait) {
    boolean refused() {
        return verdict.refused();
    }

    /** A success that merely used up a short window, which the user may have a reason of their own to retry. */
    boolean inPassing() {
        return reply.status() < 300 && !stops() && verdict.limits().stream().allMatch(Limit::isInPassing);
    }

    public boolean retries() {
        return refused() && isShortWait();
    }

    public boolean stops() {
        return limit.blocksScope() && !isShortWait();
    }

    private boolean isShortWait() {
        return limit.kind() == Kind.WAIT && limit.until().toEpochMilli() - now <= maxWait;
    }

    /** A guess doubles with each attempt, but not past the wait that the predicate has agreed to. */
    long waitMillis(int attempt, IntToLongFunction interval) {
        long agreed = Math.max(maxWait, limit.until().toEpochMilli() - now);
        return Math.min(limit.until(Math.max(0, attempt - 1), interval) - now, agreed);
    }
}
