package dev.respite.sdks;

import jakarta.ws.rs.client.ClientRequestContext;
import org.glassfish.jersey.client.ClientConfig;
import org.glassfish.jersey.client.ClientProperties;
import org.glassfish.jersey.client.HttpUrlConnectorProvider;
import org.glassfish.jersey.client.RequestEntityProcessing;

/** What the JAX-RS filter does only on Jersey. Apart from it, since it must load where there is no Jersey. */
final class Jersey {
    private Jersey() {}

    /**
     * Jersey follows a write's redirect unseen. Its default connector, {@code HttpURLConnection}, also sends a POST again
     * after a dropped connection, unless it streams the body or the JVM has been told not to.
     */
    static void sendOnce(ClientRequestContext write) {
        write.setProperty(ClientProperties.FOLLOW_REDIRECTS, false);
        boolean otherConnector = write.getConfiguration() instanceof ClientConfig config
                && config.getConnectorProvider() != null
                && !(config.getConnectorProvider() instanceof HttpUrlConnectorProvider);
        if (write.getMethod().equals("POST")
                && !otherConnector
                && Boolean.parseBoolean(System.getProperty("sun.net.http.retryPost", "true"))) {
            write.setProperty(ClientProperties.REQUEST_ENTITY_PROCESSING, RequestEntityProcessing.CHUNKED);
            if (!write.hasEntity()) {
                write.setEntity(new byte[0]);
            }
        }
    }
}
