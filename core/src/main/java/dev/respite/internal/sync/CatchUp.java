package dev.respite.internal.sync;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ScopeState;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Brings a {@link SharedState} and its store into agreement: at the start, and whenever changes may have been missed. */
final class CatchUp {
    private final String app;
    private final SharedState state;
    private final StoreLink link;

    /** The last comparison of the local copy with the store, or null if one is due. It gives false if it failed. */
    private @Nullable CompletableFuture<Boolean> comparison;

    private volatile boolean migrated;

    CatchUp(String app, SharedState state, StoreLink link) {
        this.app = app;
        this.state = state;
        this.link = link;
    }

    /** Says that changes may have been missed, or rows lost. */
    void markStale() {
        synchronized (this) {
            comparison = null;
        }
    }

    /** Compares the local copy with the store if that is due, and then gives the store whatever it lacks. It never fails. */
    CompletableFuture<Boolean> run() {
        CompletableFuture<Boolean> start = new CompletableFuture<>();
        CompletableFuture<Boolean> compared;
        synchronized (this) {
            if (comparison == null || !comparison.getNow(true)) {
                comparison = start.thenCompose(unlocked -> compare()).exceptionally(alreadyLogged -> false);
            }
            compared = comparison;
        }
        start.complete(true);
        return compared.thenCompose(before -> state.flush());
    }

    /** Loads every block, and every row of which this process has a copy. */
    private CompletableFuture<Boolean> compare() {
        List<Key> known = state.local().states().map(ScopeState::key).toList();
        return loadBlocks(null)
                .thenCompose(before -> inParts(known, Draft::state))
                .thenCompose(before -> migrated ? completedFuture(true) : migrate())
                .thenApply(before -> link.isReadable());
    }

    private CompletableFuture<Boolean> loadBlocks(@Nullable String cursor) {
        return link.listed(app, cursor)
                .thenComposeAsync(
                        page -> {
                            state.overhear(page.rows());
                            return page.next() == null ? completedFuture(true) : loadBlocks(page.next());
                        },
                        link.background);
    }

    /** One step for each part, so that calls get their turn in between. */
    private <T> CompletableFuture<Boolean> inParts(List<T> items, BiConsumer<Draft, T> action) {
        CompletableFuture<Boolean> done = completedFuture(true);
        for (int from = 0; from < items.size(); from += Batch.FULL) {
            List<T> part = items.subList(from, Math.min(from + Batch.FULL, items.size()));
            done = done.thenCompose(before -> state.run(draft -> {
                part.forEach(item -> action.accept(draft, item));
                return true;
            }));
        }
        return done;
    }

    /** Takes over what release 0.1 has stored. */
    private CompletableFuture<Boolean> migrate() {
        return link.withFormat1(source -> source.readFormat1(app, this::takeOver))
                .thenApply(done -> migrated = true);
    }

    private boolean takeOver(Map<String, Map<String, String>> hashes) {
        long now = state.local().now();
        inParts(
                        Format1.parse(hashes, link.log),
                        (draft, old) -> draft.change(old.key(), known -> Format1.merge(known, old, now)))
                .join();
        return !state.hasUnsent();
    }
}
