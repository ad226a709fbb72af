package dev.respite.internal.execution;

import dev.respite.platform.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Notices when refusals of unclear ownership are really one wider limit: enough members of a scope meet one within a
 * minute, with no success in that scope between them.
 */
final class Widening {
    static final long MINUTE = 60_000;

    private final int enough;

    /** For each wider scope, when each member was last refused. The inner maps change only inside compute. */
    private final Map<Scope, Map<String, Long>> suspects = new ConcurrentHashMap<>();

    private volatile long nextPurge;

    Widening(int enough) {
        this.enough = enough;
    }

    /** Counts a refusal, and returns whether there are now enough. */
    boolean suspect(Scope wider, String member, long now) {
        purge(now);
        Map<String, Long> left = suspects.compute(wider, (scope, known) -> {
            Map<String, Long> members = known == null ? new HashMap<>() : known;
            members.values().removeIf(at -> at < now - MINUTE);
            members.put(member, now);
            return members.size() < enough ? members : null;
        });
        return left == null;
    }

    boolean isIdle() {
        return suspects.isEmpty();
    }

    /** A success shows that none of the scopes around the call is limited. */
    void recordSuccess(String account, List<String> buckets, long now) {
        for (String bucket : buckets) {
            suspects.remove(Scope.account(account).bucket(bucket));
            suspects.remove(Scope.app().bucket(bucket));
        }
        purge(now);
    }

    private void purge(long now) {
        if (now >= nextPurge) {
            nextPurge = now + MINUTE;
            for (Scope scope : suspects.keySet()) {
                suspects.computeIfPresent(scope, (same, members) -> {
                    members.values().removeIf(at -> at < now - MINUTE);
                    return members.isEmpty() ? null : members;
                });
            }
        }
    }
}
