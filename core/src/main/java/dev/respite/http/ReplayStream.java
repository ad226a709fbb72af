package dev.respite.http;

import dev.respite.internal.streams.TimedInput;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A one-shot body that Respite can look into while the caller still gets every byte. For one thread at a time. */
public final class ReplayStream extends InputStream {
    private final TimedInput source;
    private byte[] seen = new byte[0];
    private int seenCount;
    private int position;
    private boolean pastSeen;
    private @Nullable IOException failure;

    /** When views stop waiting for the source, by {@link System#nanoTime()}. */
    private OptionalLong deadline = OptionalLong.empty();

    public ReplayStream(InputStream source) {
        this.source = new TimedInput(source);
    }

    /** Use in place of {@code BodyHandlers.ofInputStream()}, whose stream Respite has to leave unread. */
    public static BodyHandler<InputStream> bodyHandler() {
        return info -> BodySubscribers.mapping(BodySubscribers.ofInputStream(), ReplayStream::new);
    }

    /** A view from the first byte. What it reads is kept for this stream's reader, and for later views. */
    public InputStream peek() {
        return new InputStream() {
            private int at;

            @Override
            public int read() throws IOException {
                return at < seenCount || readAhead(1) ? seen[at++] & 0xff : -1;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (length > 0 && at == seenCount && !readAhead(length)) {
                    return -1;
                }
                int count = copy(at, into, offset, length);
                at += count;
                return count;
            }
        };
    }

    /** As {@link #peek()}, but this view and later ones throw once the patience is spent. The caller loses no byte. */
    InputStream peek(Duration patience) {
        if (deadline.isEmpty()) {
            deadline = OptionalLong.of(System.nanoTime() + patience.toNanos());
        }
        return peek();
    }

    private boolean readAhead(int length) throws IOException {
        if (pastSeen) {
            return false;
        }
        rethrow();
        if (deadline.isPresent() && !source.await(length, deadline.getAsLong() - System.nanoTime())) {
            throw new IOException("The body stalled");
        }
        if (seenCount + length > seen.length) {
            seen = Arrays.copyOf(seen, Math.max(seenCount + length, seen.length * 2));
        }
        try {
            int count = source.read(seen, seenCount, length);
            seenCount += Math.max(count, 0);
            return count > 0;
        } catch (IOException e) {
            // The caller must meet it too, or a broken body would pass for a short one.
            failure = e;
            throw e;
        }
    }

    private int copy(int from, byte[] into, int offset, int length) {
        int count = Math.min(length, seenCount - from);
        System.arraycopy(seen, from, into, offset, count);
        return count;
    }

    private void rethrow() throws IOException {
        if (failure != null) {
            throw failure;
        }
    }

    private InputStream rest() throws IOException {
        rethrow();
        pastSeen = true;
        return source;
    }

    @Override
    public int read() throws IOException {
        return position < seenCount ? seen[position++] & 0xff : rest().read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, into.length);
        if (position == seenCount) {
            return rest().read(into, offset, length);
        }
        int count = copy(position, into, offset, length);
        position += count;
        return count;
    }

    @Override
    public int available() throws IOException {
        return position < seenCount ? seenCount - position : source.available();
    }

    @Override
    public void close() throws IOException {
        pastSeen = true;
        source.close();
    }
}
