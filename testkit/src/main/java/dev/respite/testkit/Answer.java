package dev.respite.testkit;

import java.util.List;
import java.util.Map;

/** What a {@link LoopbackServer} does with a request that it has read. The usual answer is a {@link Response}. */
public sealed interface Answer permits Response, BinaryAnswer, RawAnswer {
    /** A reply whose body is sent as given, such as gzip data. The array is not copied. */
    static Answer bytes(int status, Map<String, List<String>> headers, byte[] body) {
        return new BinaryAnswer(status, headers, body);
    }

    /** Writes these bytes in place of a reply and closes the connection: for broken or truncated replies. */
    static Answer raw(byte[] bytes) {
        return new RawAnswer(bytes, false);
    }

    /** Writes these bytes and then nothing more, until the client closes the connection: for replies that hang. */
    static Answer stall(byte[] bytes) {
        return new RawAnswer(bytes, true);
    }

    /** Closes the connection without a reply, so that the client cannot know whether its call took effect. */
    static Answer drop() {
        return raw(new byte[0]);
    }
}
