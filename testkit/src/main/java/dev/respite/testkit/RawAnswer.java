package dev.respite.testkit;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;

/** Bytes that go on the wire unframed, after which the connection closes or stalls. */
final class RawAnswer implements Answer {
    private final byte[] bytes;
    private final boolean stalls;

    RawAnswer(byte[] bytes, boolean stalls) {
        this.stalls = stalls;
        this.bytes = Objects.requireNonNull(bytes, "bytes");
    }

    boolean stalls() {
        return stalls;
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(bytes);
        out.flush();
    }
}
