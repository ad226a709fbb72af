package dev.respite.redis;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The writes that no caller waits for, so that closing the store can. */
final class Writes {
    private final Set<CompletableFuture<?>> out = ConcurrentHashMap.newKeySet();

    @SuppressWarnings("CollectionUndefinedEquality") // The set goes by identity.
    void add(CompletableFuture<?> write) {
        out.add(write);
        var unused = write.whenComplete((done, fault) -> out.remove(write));
    }

    /** Completes when those that are out now have ended. */
    CompletableFuture<?> ended() {
        return CompletableFuture.allOf(out.toArray(CompletableFuture<?>[]::new));
    }
}
