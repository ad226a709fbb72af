package dev.respite.redis;

import static dev.respite.redis.Layout.bytes;
import static dev.respite.redis.Layout.text;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.spi.RowStore.Change;
import dev.respite.spi.RowStore.Changes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads the change log when a message says that it has grown, and otherwise twice a second. A cursor is the id of the
 * last entry read. Each read starts at that entry, and if it is gone, the log has been trimmed past it or lost.
 */
final class ChangeFeed {
    private static final long POLL_MILLIS = 500;
    private static final int ENTRIES_PER_READ = 1_000;

    /** The cursor while there is no log, and a read-only Redis cannot begin one. */
    private static final String NO_LOG = "0-0";

    private final String log;
    private volatile CompletableFuture<Boolean> woken = new CompletableFuture<>();
    private volatile @Nullable Connections lastReadOn;

    ChangeFeed(String log) {
        this.log = log;
    }

    void wake() {
        woken.complete(true);
    }

    CompletableFuture<Changes> next(Connections redis, @Nullable String cursor) {
        // Between two connections the server may have restarted from an old snapshot, or been replaced.
        if (cursor == null || !redis.equals(lastReadOn)) {
            return read(redis, "+").thenApply(reply -> new Changes(List.of(), text(reply.get(0)), cursor != null));
        }
        return woken.completeOnTimeout(false, POLL_MILLIS, MILLISECONDS)
                .thenCompose(_ -> read(redis, cursor))
                .thenApply(reply -> since(cursor, text(reply.get(0)), (List<?>) reply.get(1)));
    }

    private CompletableFuture<List<Object>> read(Connections redis, String from) {
        woken = new CompletableFuture<>();
        return redis.run(Lua.READ_CHANGES, new String[] {log}, bytes(from), bytes(ENTRIES_PER_READ))
                .thenApply(reply -> {
                    lastReadOn = redis;
                    return reply;
                });
    }

    /** Each entry is its id, and a list of {@code "app", app, "key", key, "row", row}. */
    private Changes since(String cursor, String head, List<?> entries) {
        if (entries.isEmpty() || !id(entries.get(0)).equals(cursor)) {
            return new Changes(List.of(), head, !(cursor.equals(NO_LOG) && head.equals(NO_LOG)));
        }
        List<Change> changes = new ArrayList<>();
        for (Object entry : entries.subList(1, entries.size())) {
            List<?> fields = (List<?>) ((List<?>) entry).get(1);
            if (fields.size() == 6) {
                Layout.decode(text(fields.get(3)), (byte[]) fields.get(5))
                        .ifPresent(row -> changes.add(new Change(text(fields.get(1)), row)));
            }
        }
        String last = id(entries.getLast());
        if (!last.equals(head)) {
            wake();
        }
        return new Changes(changes, last, false);
    }

    private static String id(Object entry) {
        return text(((List<?>) entry).get(0));
    }
}
