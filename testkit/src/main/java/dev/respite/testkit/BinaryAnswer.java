package dev.respite.testkit;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** A well-formed HTTP/1.1 reply, and how it goes on the wire. */
final class BinaryAnswer implements Answer {
    private static final Pattern LINE_BREAK = Pattern.compile("[\r\n]");
    private static final int CHUNK_BYTES = 16 * 1024;

    private final int status;
    private final Map<String, List<String>> headers;
    private final byte[] body;

    BinaryAnswer(int status, Map<String, List<String>> headers, byte[] body) {
        if (status < 200 || status > 999) {
            throw new IllegalArgumentException("The status must be from 200 to 999, but is " + status);
        }
        headers.forEach((name, values) -> {
            if (LINE_BREAK.matcher(name + values).find()) {
                throw new IllegalArgumentException("A header holds a line break; Answer.raw sends broken replies");
            }
        });
        this.status = status;
        this.headers = Headers.copyOf(headers);
        this.body = Objects.requireNonNull(body, "body");
    }

    static BinaryAnswer of(Response response) {
        return new BinaryAnswer(
                response.status(), response.headers(), response.body().getBytes(StandardCharsets.UTF_8));
    }

    boolean closesConnection() {
        return Headers.first(headers, "Connection").orElse("").equalsIgnoreCase("close");
    }

    void writeTo(OutputStream out, Instant now, boolean headOnly) throws IOException {
        boolean hasBody = status != 204 && status != 304;
        boolean chunked = headers.containsKey("Transfer-Encoding");
        StringBuilder head = new StringBuilder("HTTP/1.1 ").append(status).append(" \r\n");
        headers.forEach((name, values) -> values.forEach(value -> line(head, name, value)));
        if (!headers.containsKey("Date")) {
            line(head, "Date", Headers.date(now.getEpochSecond()));
        }
        if (hasBody && !chunked && !headers.containsKey("Content-Length")) {
            line(head, "Content-Length", body.length);
        }
        write(out, head + "\r\n");
        if (hasBody && !headOnly) {
            if (chunked) {
                writeChunks(out);
            } else {
                out.write(body);
            }
        }
        out.flush();
    }

    private void writeChunks(OutputStream out) throws IOException {
        for (int start = 0; start < body.length; start += CHUNK_BYTES) {
            int length = Math.min(CHUNK_BYTES, body.length - start);
            write(out, Integer.toHexString(length) + "\r\n");
            out.write(body, start, length);
            write(out, "\r\n");
        }
        write(out, "0\r\n\r\n");
    }

    private static void line(StringBuilder head, String name, Object value) {
        head.append(name).append(": ").append(value).append("\r\n");
    }

    private static void write(OutputStream out, String text) throws IOException {
        out.write(text.getBytes(StandardCharsets.ISO_8859_1));
    }
}
