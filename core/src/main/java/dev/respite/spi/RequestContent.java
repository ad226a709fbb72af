package dev.respite.spi;

import dev.respite.http.Call;
import dev.respite.internal.streams.OneShotValues;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Shows a guard the body of a request, in which the rules may find a token, a target or a price.
 *
 * <pre>{@code
 * Call call = RequestContent.describe(Call.of(method, uri), contentType, entity::writeTo)
 *         .accountFromHeaders(request::header);
 * }</pre>
 */
public final class RequestContent {
    /** Writes a body. It must be one that can be written again, such as bytes in memory, and never a stream. */
    @FunctionalInterface
    public interface Writer {
        void writeTo(OutputStream out) throws IOException;
    }

    private RequestContent() {}

    /** Whether a body of this {@code Content-Type} may hold fields. JSON is often sent as plain text, or with no type. */
    public static boolean mayHoldFields(@Nullable String contentType) {
        String type = contentType == null ? "" : contentType.strip().toLowerCase(Locale.ROOT);
        return type.isEmpty()
                || type.contains("json")
                || type.startsWith("application/x-www-form-urlencoded")
                || type.startsWith("multipart/")
                || type.startsWith("text/plain");
    }

    /** The call with the start of its body, if that may hold fields. The writer is stopped once there is enough. */
    public static Call describe(Call call, @Nullable String contentType, Writer body) {
        if (!mayHoldFields(contentType)) {
            return call;
        }
        Prefix prefix = new Prefix();
        try {
            body.writeTo(prefix);
        } catch (IOException | RuntimeException e) {
            if (!prefix.isFull()) {
                // The client meets the same fault when it writes the body, and reports it in its own way.
                return call;
            }
        }
        return call.content(contentType, prefix.bytes.toByteArray());
    }

    /**
     * Whether an object that a client has yet to serialize can be written only once, because it is or holds an iterator
     * or a stream. Give such a call as {@link Call#oneShot()}.
     *
     * @param isOpaque accepts the client's own objects that need no search, such as its converters
     */
    public static boolean isUsedUpByWriting(@Nullable Object value, Predicate<Object> isOpaque) {
        return OneShotValues.foundIn(value, isOpaque);
    }

    private static final class Prefix extends OutputStream {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        boolean isFull() {
            return bytes.size() == Call.MAX_CONTENT_BYTES;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] from, int offset, int length) throws IOException {
            bytes.write(from, offset, Math.min(length, Call.MAX_CONTENT_BYTES - bytes.size()));
            if (isFull()) {
                throw new IOException("The guard has seen enough of this body");
            }
        }
    }
}
