package dev.respite.internal.resilience4j;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.Faults;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.rules.Verdict;
import dev.respite.platform.Platform;
import io.github.resilience4j.core.IntervalBiFunction;
import java.net.URI;
import java.time.Clock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the limit in what a decorated call returned or threw. It keeps no state.
 *
 * @param maxWait the longest wait, in milliseconds, that a retry sleeps through
 */
public record LimitFinder(
        Function<@Nullable Object, @Nullable Reply> replyIn,
        Function<URI, Platform> platformOf,
        Clock clock,
        long maxWait) {
    private static final Call UNKNOWN_CALL = Call.of("POST", URI.create(""));

    /** The wait that a limit asks for, or the fallback's for any other outcome. */
    public <T> IntervalBiFunction<T> interval(IntervalBiFunction<T> fallback) {
        return (attempt, either) -> {
            Object outcome = either.isLeft() ? either.getLeft() : either.get();
            if (outcome instanceof RefusedCall refusal && refusal.waitMillis >= 0) {
                return refusal.waitMillis;
            }
            FoundLimit found = find(outcome);
            return found == null
                    ? fallback.apply(attempt, either)
                    : found.waitMillis(attempt, Intervals.byAttempt(fallback, either));
        };
    }

    /** The limit in a result or an exception. It never throws: Retry would take that for a failure and post again. */
    public @Nullable FoundLimit find(@Nullable Object outcome) {
        try {
            Reply reply = replyIn.apply(outcome);
            if (reply == null) {
                return null;
            }
            Call call = reply.call().orElse(UNKNOWN_CALL);
            Platform platform = platformOf.apply(call.uri());
            if (Rulebook.stateless(platform).isQuiet(reply)) {
                return null;
            }
            long now = clock.millis();
            Verdict verdict = Rulebook.stateless(platform).read(call, reply, now);
            return verdict.governing()
                    .map(limit -> new FoundLimit(reply, limit, verdict, now, maxWait))
                    .orElse(null);
        } catch (RuntimeException e) {
            Faults.log("reading a reply", e);
            return null;
        }
    }

    /** Closes a limit's reply. The interval function comes next, and reads the bytes that the predicate left behind. */
    public void discard(@Nullable Object result) {
        FoundLimit found = find(result);
        if (found != null) {
            found.reply().discard();
        }
    }
}
