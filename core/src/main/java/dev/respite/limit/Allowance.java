package dev.respite.limit;

import dev.respite.platform.Scope;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The state of one budget for one scope.
 *
 * @param used what is spent or in flight; for Meta's usage, a percentage
 * @param limit empty for a quota that is counted but that nobody has stated
 * @param resetsAt when spending next comes back, if that is known
 */
public record Allowance(String budget, Scope scope, long used, OptionalLong limit, Optional<Instant> resetsAt) {
    /** What can still be spent, if there is a limit. */
    public OptionalLong left() {
        return limit.isEmpty() ? limit : OptionalLong.of(Math.max(0, limit.getAsLong() - used));
    }
}
