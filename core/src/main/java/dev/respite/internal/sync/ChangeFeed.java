package dev.respite.internal.sync;

import dev.respite.spi.RowStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Follows a store's changes for all its apps, on one thread. Asking for them is also how an outage is found while no
 * call is made, and how its end is. Every fault has the same cure: each app compares its copy with the store.
 */
final class ChangeFeed implements Runnable {
    private static final long FIRST_PAUSE = 100;
    private static final long LONGEST_PAUSE = 1_000;

    /** So many apps catch up at once. */
    private static final int AT_ONCE = 16;

    /** Completes once the store has first answered or failed. */
    final CompletableFuture<Boolean> firstAttempt = new CompletableFuture<>();

    private final StoreLink link;
    private final Map<String, SharedState> apps;
    private @Nullable String cursor;

    ChangeFeed(StoreLink link, Map<String, SharedState> apps) {
        this.link = link;
        this.apps = apps;
    }

    @Override
    public void run() {
        long pause = FIRST_PAUSE;
        while (!link.isClosed()) {
            if (follow()) {
                pause = FIRST_PAUSE;
                continue;
            }
            cursor = null;
            try {
                Thread.sleep(pause);
            } catch (InterruptedException closing) {
                Thread.currentThread().interrupt();
                return;
            }
            pause = Math.min(2 * pause, LONGEST_PAUSE);
        }
    }

    /** Handles one answer, and returns whether all is well. */
    private boolean follow() {
        try {
            String since = cursor;
            RowStore.Changes answer =
                    link.askPatiently(rows -> rows.changes(since)).join();
            cursor = answer.next();
            if (answer.gap() && since != null) {
                link.lost("It may have lost data or dropped a message");
            }
            if (!link.isReachable()) {
                link.answersAgain();
                firstAttempt.complete(true);
                catchUp();
            }
            for (RowStore.Change change : answer.changes()) {
                SharedState app = apps.get(change.app());
                if (app != null) {
                    app.overhear(List.of(change.row()));
                }
            }
            return link.isReachable();
        } catch (RuntimeException e) {
            // The link has already reported a fault of the store's own, and then says nothing more.
            link.lost(e.getClass().getName());
            firstAttempt.complete(false);
            return false;
        }
    }

    private void catchUp() {
        List<SharedState> all = List.copyOf(apps.values());
        for (int from = 0; from < all.size() && link.isReachable(); from += AT_ONCE) {
            all.subList(from, Math.min(from + AT_ONCE, all.size())).stream()
                    .map(SharedState::catchUp)
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        link.caughtUp();
    }
}
