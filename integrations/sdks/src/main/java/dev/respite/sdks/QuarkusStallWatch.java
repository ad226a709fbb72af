package dev.respite.sdks;

import dev.respite.http.Reply;
import io.vertx.core.Context;
import io.vertx.core.http.HttpClientResponse;
import jakarta.ws.rs.client.ClientRequestContext;
import java.time.Duration;
import org.jboss.resteasy.reactive.client.impl.RestClientRequestContext;
import org.jboss.resteasy.reactive.client.spi.ResteasyReactiveClientRequestContext;

/**
 * Cuts the connection of an error whose body stalls. Quarkus reads a body whole before any filter runs, its read timeout
 * ends with the headers, and it tells nobody when those arrive. So this looks at the request a few times a second.
 */
final class QuarkusStallWatch {
    private static final String PROPERTY = QuarkusStallWatch.class.getName();
    private static final Duration TICK = Duration.ofMillis(250);

    private final RestClientRequestContext state;
    private final Context context;
    private volatile boolean stopped;

    /** How long the error's body has been awaited. Touched only on the request's context. */
    private Duration waited = Duration.ZERO;

    private QuarkusStallWatch(RestClientRequestContext state, Context context) {
        this.state = state;
        this.context = context;
    }

    /** Call it as the request leaves. */
    static void start(ClientRequestContext request) {
        Context context = ((ResteasyReactiveClientRequestContext) request).getContext();
        QuarkusStallWatch watch = new QuarkusStallWatch(Quarkus.stateOf(request), context);
        request.setProperty(PROPERTY, watch);
        watch.lookSoon();
    }

    /** Call it once the response has reached the filters. A body that Quarkus streams is theirs to wait for. */
    static void stop(ClientRequestContext request) {
        if (request.getProperty(PROPERTY) instanceof QuarkusStallWatch watch) {
            watch.stopped = true;
        }
    }

    /** It looks from the request's context, where Quarkus notes the reply. */
    private void lookSoon() {
        context.owner().setTimer(TICK.toMillis(), _ -> context.runOnContext(_ -> look()));
    }

    private void look() {
        HttpClientResponse response = state.getVertxClientResponse();
        if (stopped || state.getResult().isDone() || (response != null && response.statusCode() < 400)) {
            return;
        }
        if (response != null) {
            if (waited.compareTo(Reply.patience(response.statusCode(), state.getResponseHeaders())) >= 0) {
                response.request().reset();
                return;
            }
            waited = waited.plus(TICK);
        }
        lookSoon();
    }
}
