package dev.respite.sdks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.Guard;
import dev.respite.Permit;
import dev.respite.http.Call;
import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import dev.respite.spi.Connections;
import dev.respite.spi.RequestContent;
import jakarta.activation.DataSource;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientRequestFilter;
import jakarta.ws.rs.client.ClientResponseContext;
import jakarta.ws.rs.client.ClientResponseFilter;
import jakarta.ws.rs.core.Form;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.BiFunction;
import javax.xml.transform.Source;
import org.jspecify.annotations.Nullable;

/**
 * Takes a permit as a request leaves, and records its response. JAX-RS need not tell a filter of an I/O error, so that
 * request's permit lapses.
 */
final class JaxRsFilter implements ClientRequestFilter, ClientResponseFilter {
    /** Last of the request filters, to see the token that the others add, and so first of the response filters. */
    static final int PRIORITY = Integer.MAX_VALUE;

    private static final boolean HAS_ACTIVATION = SdkReader.isPresent("jakarta.activation.DataSource");
    private static final String PERMIT = Permit.class.getName();
    static final String JERSEY = "org.glassfish.jersey.";
    static final String RESTEASY = "org.jboss.resteasy.client.";
    private static final String QUARKUS = "org.jboss.resteasy.reactive.";

    private final Guard guard;
    private final BiFunction<ClientRequestContext, Call, Call> describe;

    JaxRsFilter(Guard guard, BiFunction<ClientRequestContext, Call, Call> describe) {
        this.guard = guard;
        this.describe = describe;
    }

    @Override
    public void filter(ClientRequestContext request) {
        if (request.getProperty(JaxRsResend.PROPERTY) instanceof JaxRsResend resend) {
            resend.restore(request);
            watchForAStall(request);
            return;
        }
        Call call = describe.apply(request, withBody(Call.of(request.getMethod(), request.getUri()), request))
                .accountFromHeaders(request::getHeaderString);
        if (!call.isRead() && isFrom(JERSEY, request)) {
            Jersey.sendOnce(request);
        }
        if (isFrom(QUARKUS, request)) {
            Quarkus.runBeforeTheStatusCheck(request, this);
        }
        Call guarded = isFrom(QUARKUS, request) && Quarkus.bypassesTheEntityStream(request) ? call.oneShot() : call;
        whereItMayWait(request, () -> {
            request.setProperty(PERMIT, guard.permit(guarded));
            watchForAStall(request);
        });
    }

    private static void watchForAStall(ClientRequestContext request) {
        if (isFrom(QUARKUS, request)) {
            QuarkusStallWatch.start(request);
        }
    }

    @Override
    public void filter(ClientRequestContext request, ClientResponseContext response) {
        if (isFrom(QUARKUS, request)) {
            QuarkusStallWatch.stop(request);
        }
        Throwable failure = isFrom(QUARKUS, request) ? Quarkus.failureOf(request) : null;
        if (request.getProperty(JaxRsResend.PROPERTY) instanceof JaxRsResend resend) {
            throw resend.deliver(response, failure);
        }
        // There is none if an earlier filter has answered the request by itself.
        if (request.getProperty(PERMIT) instanceof Permit permit) {
            request.removeProperty(PERMIT);
            whereItMayWait(request, () -> {
                // After a failure the caller gets that failure, and so would never learn that a repeat went through.
                if (isRefused(permit, request, response, response) && failure == null) {
                    repeat(permit, request, response);
                }
            });
        }
    }

    /** Sends a refused request again until it is accepted or the permit is not renewed. */
    private void repeat(Permit permit, ClientRequestContext request, ClientResponseContext response) {
        boolean refused;
        do {
            permit.renew();
            JaxRsResend resend = new JaxRsResend(request, response);
            refused = isRefused(permit, request, response, resend.send(this));
            resend.rethrowFailure();
        } while (refused);
    }

    private static void whereItMayWait(ClientRequestContext request, Runnable step) {
        if (isFrom(QUARKUS, request)) {
            Quarkus.offTheEventLoop(request, step);
        } else {
            step.run();
        }
    }

    /**
     * Records the reply that the response now holds.
     *
     * @param connected the response whose connection that reply came on: this one, or that of a repeated request
     */
    private static boolean isRefused(
            Permit permit,
            ClientRequestContext request,
            ClientResponseContext response,
            ClientResponseContext connected) {
        if (response.getStatus() <= 0) {
            // Quarkus runs response filters after an I/O error too.
            return permit.record(new IOException("No reply")).isPresent();
        }
        InputStream entity = response.getEntityStream();
        if (entity == null) {
            return permit.record(Reply.of(response.getStatus(), response.getHeaders(), null))
                    .isPresent();
        }
        ReplayStream body = new ReplayStream(entity);
        // Quarkus has its own class for a body that is still arriving. That of a repeated request never is.
        AutoCloseable abort = isFrom(QUARKUS, entity) ? () -> Quarkus.abort(request) : () -> abort(connected, body);
        // Reading to the end frees the connection. Closing would close the response too, which the next reply needs.
        Reply reply = Reply.ofReplay(response.getStatus(), response.getHeaders(), body)
                .closing(() -> Connections.release(() -> body.transferTo(OutputStream.nullOutputStream()), abort));
        boolean refused = permit.record(reply).isPresent();
        response.setEntityStream(refused ? InputStream.nullInputStream() : body);
        return refused;
    }

    /** RESTEasy reads a body to its end whenever it closes one, and has its own way to cut a connection. */
    static void abort(ClientResponseContext connected, AutoCloseable body) throws Exception {
        if (isFrom(RESTEASY, connected)) {
            Resteasy.abort(connected);
        } else {
            body.close();
        }
    }

    static boolean isFrom(String implementation, Object context) {
        return context.getClass().getName().startsWith(implementation);
    }

    /** An object becomes bytes only after the filters, so its fields are not seen. */
    @SuppressWarnings("unchecked") // JAX-RS writes only a map of strings as a form.
    private static Call withBody(Call call, ClientRequestContext request) {
        Object entity = request.getEntity();
        MediaType type = entity == null ? null : request.getMediaType();
        if (entity instanceof String || entity instanceof byte[]) {
            return RequestContent.describe(
                    call, type == null ? null : type.toString(), out -> out.write(start(entity)));
        }
        if (entity instanceof Form form) {
            return Forms.describe(call, form.asMap());
        }
        if (entity instanceof MultivaluedMap<?, ?> form) {
            return Forms.describe(call, (MultivaluedMap<String, String>) form);
        }
        // Each implementation has its own types for parts, and any of them may hold a stream.
        boolean parts = type != null && type.getType().equalsIgnoreCase("multipart");
        return parts || isUsedUpByWriting(entity) ? call.oneShot() : call;
    }

    private static boolean isUsedUpByWriting(@Nullable Object entity) {
        return entity instanceof StreamingOutput
                || entity instanceof Source
                || (HAS_ACTIVATION && entity instanceof DataSource)
                || (entity != null && RequestContent.isUsedUpByWriting(entity, _ -> false));
    }

    private static byte[] start(Object entity) {
        return entity instanceof String text
                ? text.substring(0, Math.min(text.length(), Call.MAX_CONTENT_BYTES))
                        .getBytes(UTF_8)
                : (byte[]) entity;
    }
}
