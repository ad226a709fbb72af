package dev.respite.testkit;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;

/** Bytes that go on the wire unframed, after which the connection closes. */
final class RawAnswer implements Answer {
    private final byte[] bytes;

    RawAnswer(byte[] bytes) {
        this.bytes = Objects.requireNonNull(bytes, "bytes");
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(bytes);
        out.flush();
    }
}
