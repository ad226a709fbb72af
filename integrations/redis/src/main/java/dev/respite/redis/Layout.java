package dev.respite.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.spi.RowStore;
import dev.respite.spi.RowStore.Row;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The names and bytes of format 2. All names share a hash tag, and so one slot of a cluster. That lets a swap append to
 * the one change log, and lets one request tell whether any app's data was lost.
 */
final class Layout {
    private final String base;

    Layout(String prefix) {
        base = prefix + ":v2:{" + prefix + "}:";
    }

    /** The stream of changes, and the channel that tells of them. */
    String log() {
        return base + "changes";
    }

    /** Followed by an app's name, it says that the app has nothing left in format 1. Alone, that none has. */
    String migrated() {
        return base + "migrated:";
    }

    String index(String app) {
        return base + "listed:" + URLEncoder.encode(app, UTF_8);
    }

    /** What comes before the key in the name of each of an app's rows. */
    String rows(String app) {
        return base + "row:" + URLEncoder.encode(app, UTF_8) + ':';
    }

    static byte[] encode(long version, byte[] value) {
        return ByteBuffer.allocate(Long.BYTES + value.length)
                .putLong(version)
                .put(value)
                .array();
    }

    /** Bytes with no version are no row, to the swap's script as well. */
    static Optional<Row> decode(String key, byte @Nullable [] stored) {
        if (stored == null || stored.length < Long.BYTES) {
            return Optional.empty();
        }
        long version = ByteBuffer.wrap(stored).getLong();
        return version == RowStore.ABSENT
                ? Optional.empty()
                : Optional.of(new Row(key, version, Arrays.copyOfRange(stored, Long.BYTES, stored.length)));
    }

    static byte[] bytes(Object text) {
        return text.toString().getBytes(UTF_8);
    }

    static String text(Object bytes) {
        return new String((byte[]) bytes, UTF_8);
    }
}
