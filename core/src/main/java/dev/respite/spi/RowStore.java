package dev.respite.spi;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Versioned rows that several processes share. A store knows nothing of blocks or counts: Respite loads rows, changes
 * them in Java, and swaps them back. It also does the caching and batching, and rides out outages.
 *
 * <p>No method may block or throw; a fault fails the stage. Respite gives up on a stage that is slow, and keeps calling
 * {@link #changes} until it works again, so a store must reconnect when it is next used. It must not queue or repeat a
 * request by itself. An app's name is any printable text of up to 100 characters, and letter case matters in it as in
 * keys.
 */
public interface RowStore extends AutoCloseable {
    /** The version of a row that does not exist, or has expired. */
    long ABSENT = 0;

    /** The longest key. Keys are printable ASCII with no spaces. */
    int MAX_KEY_LENGTH = 500;

    /** The most keys that one {@link #load} or {@link #swap} names. */
    int MAX_KEYS = 1_000;

    /** Those of the rows that exist, in any order. */
    CompletionStage<List<Row>> load(String app, List<String> keys);

    /**
     * Makes all the writes if every row has the version that its write expects, and otherwise none. There is at least
     * one write, and each names another row.
     */
    CompletionStage<Swap> swap(String app, List<Write> writes);

    /**
     * One page of the rows that every instance keeps a copy of: at least those whose last write was {@linkplain
     * Write#listed listed}. A row that is listed throughout a scan appears in it at least once.
     *
     * @param cursor null for the first page
     */
    CompletionStage<Page> listed(String app, @Nullable String cursor);

    /**
     * The {@linkplain Write#announced announced} writes of all apps since a cursor. The stage completes soon after there
     * is one, and within a second even if there is none, which shows that the store is still there. A change may be
     * given twice, and a row that changed twice may be given once. One such request is out at a time.
     *
     * @param cursor null to start from now, in which case the answer comes at once
     */
    CompletionStage<Changes> changes(@Nullable String cursor);

    /** What the log calls the store, at the start of a sentence. */
    default String name() {
        return "The store";
    }

    /** Frees the connections and threads. */
    @Override
    void close();

    /** A stored row. Nobody changes the array. */
    @SuppressWarnings("ArrayRecordComponent")
    record Row(String key, long version, byte[] value) {}

    /**
     * One row's part in a swap.
     *
     * @param expected the version that the row must have, or {@link #ABSENT}
     * @param version its version afterwards, which is positive
     * @param value null to check the version and write nothing; the components that follow then mean nothing
     * @param timeToLive how long from now the store must keep the row
     * @param listed whether {@link #listed} is to return the row
     * @param announced whether {@link #changes} is to tell of this write
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Write(
            String key,
            long expected,
            long version,
            byte @Nullable [] value,
            Duration timeToLive,
            boolean listed,
            boolean announced) {
        /** Makes a swap depend on a row that it does not change. */
        public static Write check(String key, long expected) {
            return new Write(key, expected, expected, null, Duration.ZERO, false, false);
        }
    }

    /**
     * The result of a swap.
     *
     * @param current after a conflict, every row of the swap that exists
     */
    record Swap(boolean written, List<Row> current) {
        public static final Swap WRITTEN = new Swap(true, List.of());

        public static Swap conflict(List<Row> current) {
            return new Swap(false, current);
        }
    }

    /**
     * Part of a scan.
     *
     * @param next the cursor of the next page, or null after the last
     */
    record Page(List<Row> rows, @Nullable String next) {}

    /** A row as an announced write left it, or as it has become since. */
    record Change(String app, Row row) {}

    /**
     * What happened since a cursor.
     *
     * @param next the cursor to go on from
     * @param gap whether changes may have been missed or rows lost, so that every copy must be compared with the store
     */
    record Changes(List<Change> changes, String next, boolean gap) {}
}
