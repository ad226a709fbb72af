package dev.respite;

import dev.respite.limit.Charge;
import dev.respite.platform.Scope;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The calls that are waiting, by the hold or count whose next change should wake them early. */
final class Waiters {
    /** The sets change only inside compute. */
    private final Map<Scope, Set<CompletableFuture<Boolean>>> byScope = new ConcurrentHashMap<>();

    /** Completes the future with true if the scope changes first, and forgets it once it is done either way. */
    @SuppressWarnings("CollectionUndefinedEquality") // The set goes by identity.
    void add(Scope scope, CompletableFuture<Boolean> woken) {
        byScope.compute(scope, (same, known) -> {
            Set<CompletableFuture<Boolean>> waiting =
                    known == null ? Collections.newSetFromMap(new IdentityHashMap<>(2)) : known;
            waiting.add(woken);
            return waiting;
        });
        var unused = woken.whenComplete((early, cancelled) -> byScope.computeIfPresent(scope, (same, waiting) -> {
            waiting.remove(woken);
            return waiting.isEmpty() ? null : waiting;
        }));
    }

    void wake(Scope scope) {
        Set<CompletableFuture<Boolean>> waiting = byScope.remove(scope);
        if (waiting != null) {
            waiting.forEach(woken -> woken.complete(true));
        }
    }

    void settled(List<Charge> charges) {
        for (int i = 0; i < charges.size() && !byScope.isEmpty(); i++) {
            wake(charges.get(i).counter());
        }
    }
}
