package dev.respite.http;

import dev.respite.internal.jdk.UrlConnectionReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.HttpURLConnection;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** For lambdas that use {@link HttpURLConnection}, whose body Respite cannot look into without taking it away. */
public final class UrlConnections {
    private UrlConnections() {}

    /**
     * Sends the request if it has not gone yet, and returns the reply with its whole body, whatever the status. If the
     * body of an error breaks off, or outlasts its {@link Reply#patience}, the reply is returned and reading it fails.
     */
    public static Reply reply(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        if (status >= 400) {
            Duration patience = Reply.patience(status, connection.getHeaderFields());
            return UrlConnectionReader.replyOf(connection, readError(connection.getErrorStream(), patience));
        }
        try (InputStream body = connection.getInputStream()) {
            byte[] bytes = body.readAllBytes();
            return UrlConnectionReader.replyOf(connection, () -> new ByteArrayInputStream(bytes));
        }
    }

    private static Reply.Body readError(@Nullable InputStream source, Duration patience) {
        if (source == null) {
            return InputStream::nullInputStream;
        }
        ByteArrayOutputStream seen = new ByteArrayOutputStream();
        try (ReplayStream body = new ReplayStream(source)) {
            body.peek(patience).transferTo(seen);
            return () -> new ByteArrayInputStream(seen.toByteArray());
        } catch (IOException e) {
            return () -> new SequenceInputStream(new ByteArrayInputStream(seen.toByteArray()), failingWith(e));
        }
    }

    private static InputStream failingWith(IOException failure) {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                throw failure;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                throw failure;
            }
        };
    }
}
