package dev.respite.sdks;

import jakarta.ws.rs.client.ClientResponseContext;
import java.io.IOException;
import org.jboss.resteasy.client.jaxrs.internal.ClientResponseContextImpl;

/** What the JAX-RS filter does only on RESTEasy. Apart from it, since it must load where there is no RESTEasy. */
final class Resteasy {
    private Resteasy() {}

    /** Closes the response's connection without reading the rest of its body. */
    static void abort(ClientResponseContext response) throws IOException {
        ((ClientResponseContextImpl) response).getClientResponse().releaseConnection(false);
    }
}
