package dev.respite.sdks;

import feign.Client;
import feign.Request;
import feign.Response;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.util.Optional;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * A copy of Feign's default client, for writes with no body. {@link HttpURLConnection} sends a request again after a
 * dropped connection unless it streams the body, and Feign streams no empty one. This copy streams zero bytes.
 */
@SuppressWarnings("deprecation") // Older releases lack its successor, DefaultClient.
final class FeignEmptyWrites extends Client.Default {
    private final Client original;

    private FeignEmptyWrites(Client original) throws ReflectiveOperationException {
        super((SSLSocketFactory) setting(original, "sslContextFactory"), (HostnameVerifier)
                setting(original, "hostnameVerifier"));
        this.original = original;
    }

    /** Empty if the original's TLS settings, which have no getters, are closed to reflection. */
    static Optional<Client> copyOf(Client original) {
        try {
            return Optional.of(new FeignEmptyWrites(original));
        } catch (ReflectiveOperationException | InaccessibleObjectException _) {
            return Optional.empty();
        }
    }

    private static @Nullable Object setting(Client client, String name) throws ReflectiveOperationException {
        Class<?> base = client.getClass();
        while (base.getSuperclass() != Object.class) {
            base = base.getSuperclass();
        }
        Field field = base.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(client);
    }

    /** Older releases would send an empty array in chunks, which a connection with a fixed length refuses. */
    @Override
    public Response execute(Request request, Request.Options options) throws IOException {
        return super.execute(request.body() == null ? request : withoutBody(request), options);
    }

    private static Request withoutBody(Request request) {
        return Request.create(
                request.httpMethod(),
                request.url(),
                request.headers(),
                Request.Body.empty(),
                request.requestTemplate());
    }

    @Override
    public HttpURLConnection getConnection(URL url) throws IOException {
        HttpURLConnection connection =
                original instanceof Client.Proxied proxied ? proxied.getConnection(url) : super.getConnection(url);
        connection.setFixedLengthStreamingMode(0);
        connection.setDoOutput(true);
        return connection;
    }
}
