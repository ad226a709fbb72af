package dev.respite.http;

import dev.respite.internal.jdk.UrlConnectionReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;

/** For lambdas that use {@link HttpURLConnection}, whose body Respite cannot look into without taking it away. */
public final class UrlConnections {
    private UrlConnections() {}

    /** Sends the request if it has not gone yet, and returns the reply with its whole body, whatever the status. */
    public static Reply reply(HttpURLConnection connection) throws IOException {
        boolean error = connection.getResponseCode() >= 400;
        try (InputStream body = error ? connection.getErrorStream() : connection.getInputStream()) {
            return UrlConnectionReader.replyOf(connection, body == null ? new byte[0] : body.readAllBytes());
        }
    }
}
