package dev.respite.internal.sync;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.spi.RowStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Follows a store's changes for all its apps, on one thread. Asking for them is also how an outage is found while no
 * call is made, and how its end is. If changes may have been missed, each app compares its copy with the store.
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
    private final Runnable onCaughtUp;
    private @Nullable String cursor;
    private long nextTrial = System.nanoTime();

    ChangeFeed(StoreLink link, Map<String, SharedState> apps, Runnable onCaughtUp) {
        this.link = link;
        this.apps = apps;
        this.onCaughtUp = onCaughtUp;
    }

    @Override
    public void run() {
        long pause = FIRST_PAUSE;
        while (!link.isClosed()) {
            if (follow()) {
                pause = FIRST_PAUSE;
                continue;
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException closing) {
                Thread.currentThread().interrupt();
                return;
            }
            pause = Math.min(2 * pause, LONGEST_PAUSE);
        }
    }

    /** Handles one answer, and returns whether there was one. */
    private boolean follow() {
        try {
            RowStore.Changes answer = link.changes(cursor).join();
            if (!firstAttempt.isDone()) {
                link.assumeWritable();
                firstAttempt.complete(true);
            } else if (cursor == null || answer.gap()) {
                link.lost("It may have lost data or dropped a message");
                apps.values().forEach(state -> state.catchUp.markStale());
                nextTrial = System.nanoTime();
            }
            cursor = answer.next();
            answer.changes().forEach(this::passOn);
            if (!link.isAvailable() && System.nanoTime() - nextTrial >= 0) {
                recover();
            }
            return true;
        } catch (RuntimeException e) {
            // The link has already reported a fault of the store's own, and then says nothing more.
            link.lost(e.getClass().getName());
            cursor = null;
            firstAttempt.complete(false);
            return false;
        }
    }

    private void passOn(RowStore.Change change) {
        SharedState app = apps.get(change.app());
        if (app != null) {
            app.overhear(List.of(change.row()));
        }
    }

    /** Calls use the store again as soon as the trial allows. Each entry that they touch is joined with the store's. */
    private void recover() {
        link.testWrite(link.patience);
        List<SharedState> all = List.copyOf(apps.values());
        for (int from = 0; from < all.size() && link.isReadable(); from += AT_ONCE) {
            all.subList(from, Math.min(from + AT_ONCE, all.size())).stream()
                    .map(state -> state.catchUp.run())
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        link.caughtUp();
        onCaughtUp.run();
        // A store that stays read-only is asked for changes more often than it should be sent writes that fail.
        nextTrial = System.nanoTime() + (link.isAvailable() ? 0 : MILLISECONDS.toNanos(LONGEST_PAUSE));
    }
}
