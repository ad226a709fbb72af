package dev.respite.sdks;

import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientResponseContext;
import jakarta.ws.rs.client.Entity;
import jakarta.ws.rs.client.Invocation;
import jakarta.ws.rs.client.ResponseProcessingException;
import jakarta.ws.rs.client.WebTarget;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.GenericEntity;
import java.io.InputStream;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Sends a refused request again from inside its response filter, since JAX-RS has no retry.
 *
 * <p>The copy passes through the client's request filters once more, so the guard's filter, which comes last, puts the
 * original's headers back. On the way in it comes first, moves the reply into the original's response, and ends the copy
 * with an exception. So the other response filters see only the final reply, and see it once.
 */
final class JaxRsResend {
    /** The property by which the filter knows the copy. */
    static final String PROPERTY = JaxRsResend.class.getName();

    private final ClientRequestContext original;
    private final ClientResponseContext response;
    private @Nullable ClientResponseContext delivered;
    private @Nullable Throwable failure;

    JaxRsResend(ClientRequestContext original, ClientResponseContext response) {
        this.original = original;
        this.response = response;
    }

    /** Returns the copy's own response, once its reply has been moved. */
    ClientResponseContext send(JaxRsFilter filter) {
        Invocation.Builder copy = target(filter).request();
        original.getConfiguration().getProperties().forEach(copy::property);
        original.getPropertyNames().forEach(name -> copy.property(name, original.getProperty(name)));
        copy.property(PROPERTY, this);
        original.getHeaders().forEach((name, values) -> values.forEach(value -> copy.header(name, value)));
        // Jersey builds no DELETE with an entity. If the original has one, it is restored with the headers.
        boolean withEntity = original.hasEntity() && !original.getMethod().equals("DELETE");
        Invocation invocation = copy.build(original.getMethod(), withEntity ? entity() : null);
        if (JaxRsFilter.isFrom(JaxRsFilter.RESTEASY, original)) {
            Resteasy.nameTheProxysMethod(original, invocation);
        }
        try {
            invocation.invoke().close();
        } catch (ProcessingException e) {
            if (delivered != null) {
                return delivered;
            }
            throw e;
        }
        throw new ProcessingException("A filter kept the answer to a repeated request from Respite");
    }

    /** Providers may have been registered with the original's target, and not with its client. */
    private WebTarget target(JaxRsFilter filter) {
        WebTarget target = original.getClient().target(original.getUri());
        if (lacks(target, JaxRsFilter.class)) {
            target.register(filter, JaxRsFilter.PRIORITY);
        }
        Configuration needed = original.getConfiguration();
        for (Object provider : needed.getInstances()) {
            if (lacks(target, provider.getClass())) {
                target.register(provider);
            }
        }
        for (Class<?> provider : needed.getClasses()) {
            if (lacks(target, provider)) {
                target.register(provider);
            }
        }
        return target;
    }

    /** A feature has already registered its providers, and those are copied. */
    private static boolean lacks(WebTarget target, Class<?> provider) {
        return !Feature.class.isAssignableFrom(provider)
                && !target.getConfiguration().isRegistered(provider);
    }

    private Entity<?> entity() {
        return Entity.entity(typedEntity(), original.getMediaType(), original.getEntityAnnotations());
    }

    private GenericEntity<Object> typedEntity() {
        return new GenericEntity<>(original.getEntity(), original.getEntityType());
    }

    /** Undoes what the other filters have done to the copy, having done it to the original already. */
    void restore(ClientRequestContext copy) {
        copy.setUri(original.getUri());
        if (original.hasEntity()) {
            copy.setEntity(typedEntity(), original.getEntityAnnotations(), original.getMediaType());
        }
        copy.getHeaders().clear();
        original.getHeaders().forEach((name, values) -> copy.getHeaders().put(name, new ArrayList<>(values)));
    }

    /** Ends the original as the copy ended, if its reply never came or broke off. */
    void rethrowFailure() {
        if (failure != null) {
            throw failure instanceof ProcessingException known ? known : new ProcessingException(failure);
        }
    }

    /**
     * Moves the copy's reply into the original's response, and returns the exception that ends the copy.
     *
     * @param failure what kept the reply from arriving whole, on a client that runs its filters all the same
     */
    ProcessingException deliver(ClientResponseContext reply, @Nullable Throwable failure) {
        this.failure = failure;
        response.setStatusInfo(reply.getStatusInfo());
        response.getHeaders().clear();
        response.getHeaders().putAll(reply.getHeaders());
        InputStream body = reply.getEntityStream();
        response.setEntityStream(body == null ? InputStream.nullInputStream() : body);
        reply.setEntityStream(InputStream.nullInputStream());
        delivered = reply;
        // RESTEasy would close the copy's connection for any other exception, or for one that names its response.
        return new ResponseProcessingException(null, "Respite has given this reply to the request that it repeats");
    }
}
