package dev.respite.sdks;

import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientResponseContext;
import jakarta.ws.rs.client.Invocation;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import org.jboss.resteasy.client.jaxrs.internal.ClientInvocation;
import org.jboss.resteasy.client.jaxrs.internal.ClientRequestContextImpl;
import org.jboss.resteasy.client.jaxrs.internal.ClientResponse;
import org.jboss.resteasy.client.jaxrs.internal.ClientResponseContextImpl;
import org.jspecify.annotations.Nullable;

/** What is done only on RESTEasy. Apart from the filter and the reader, which must load where there is no RESTEasy. */
final class Resteasy {
    private Resteasy() {}

    /** The filters of a MicroProfile client ask every request for the interface's method that made it. */
    static void nameTheProxysMethod(ClientRequestContext original, Invocation copy) {
        if (original instanceof ClientRequestContextImpl made && copy instanceof ClientInvocation repeat) {
            repeat.setClientInvoker(made.getInvocation().getClientInvoker());
        }
    }

    /** Closes the response's connection without reading the rest of its body. */
    static void abort(ClientResponseContext response) throws IOException {
        ((ClientResponseContextImpl) response).getClientResponse().releaseConnection(false);
    }

    /** The response as a filter would see it, or null if it is not a client's. */
    static @Nullable ClientResponseContext contextOf(Response response) {
        return response instanceof ClientResponse received ? new ClientResponseContextImpl(received) : null;
    }
}
