package dev.respite.http;

import java.io.IOException;
import java.io.InputStream;

/** Ends after a number of bytes. */
final class LimitedStream extends InputStream {
    private final InputStream source;
    private int left;

    LimitedStream(InputStream source, int limit) {
        this.source = source;
        this.left = limit;
    }

    @Override
    public int read() throws IOException {
        if (left == 0) {
            return -1;
        }
        left--;
        return source.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (left == 0) {
            return length == 0 ? 0 : -1;
        }
        int count = source.read(into, offset, Math.min(length, left));
        left -= Math.max(count, 0);
        return count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
