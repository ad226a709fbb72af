package dev.respite.sdks;

import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientResponseContext;
import jakarta.ws.rs.core.Response;
import java.lang.reflect.Field;
import org.glassfish.jersey.client.ClientConfig;
import org.glassfish.jersey.client.ClientProperties;
import org.glassfish.jersey.client.ClientRequest;
import org.glassfish.jersey.client.HttpUrlConnectorProvider;
import org.glassfish.jersey.client.RequestEntityProcessing;
import org.jspecify.annotations.Nullable;

/** What is done only on Jersey. Apart from the filter and the reader, which must load where there is no Jersey. */
final class Jersey {
    private Jersey() {}

    /**
     * Jersey follows a write's redirect unseen. Its default connector, {@code HttpURLConnection}, also sends a request
     * again after a dropped connection, unless it streams the body.
     */
    static void sendOnce(ClientRequestContext write) {
        write.setProperty(ClientProperties.FOLLOW_REDIRECTS, false);
        boolean otherConnector = write.getConfiguration() instanceof ClientConfig config
                && config.getConnectorProvider() != null
                && !(config.getConnectorProvider() instanceof HttpUrlConnectorProvider);
        if (!otherConnector && mustBeStreamed(write)) {
            write.setProperty(ClientProperties.REQUEST_ENTITY_PROCESSING, RequestEntityProcessing.CHUNKED);
            if (!write.hasEntity()) {
                write.setEntity(new byte[0]);
            }
        }
    }

    /** A few servers refuse chunks, so a user may insist on a buffer where a second request cannot post twice. */
    private static boolean mustBeStreamed(ClientRequestContext write) {
        return switch (write.getMethod()) {
            case "POST" -> Boolean.parseBoolean(System.getProperty("sun.net.http.retryPost", "true"));
            case "PUT", "DELETE" ->
                !(write instanceof ClientRequest request
                        && request.resolveProperty(
                                        ClientProperties.REQUEST_ENTITY_PROCESSING, RequestEntityProcessing.class)
                                == RequestEntityProcessing.BUFFERED);
            case "OPTIONS", "TRACE" -> false;
            default -> true;
        };
    }

    /** The response as a filter would see it, or null if that is closed to us. */
    static @Nullable ClientResponseContext contextOf(Response response) {
        try {
            Field field = response.getClass().getDeclaredField("context");
            return field.trySetAccessible() && field.get(response) instanceof ClientResponseContext context
                    ? context
                    : null;
        } catch (ReflectiveOperationException _) {
            return null;
        }
    }
}
