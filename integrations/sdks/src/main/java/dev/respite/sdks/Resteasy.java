package dev.respite.sdks;

import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientResponseContext;
import jakarta.ws.rs.client.Invocation;
import java.io.IOException;
import org.jboss.resteasy.client.jaxrs.internal.ClientInvocation;
import org.jboss.resteasy.client.jaxrs.internal.ClientRequestContextImpl;
import org.jboss.resteasy.client.jaxrs.internal.ClientResponseContextImpl;

/** What the JAX-RS filter does only on RESTEasy. Apart from it, since it must load where there is no RESTEasy. */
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
}
