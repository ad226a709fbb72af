package dev.respite.sdks;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientResponseFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import org.jboss.resteasy.reactive.client.handlers.ClientResponseFilterRestHandler;
import org.jboss.resteasy.reactive.client.handlers.ClientSetResponseEntityRestHandler;
import org.jboss.resteasy.reactive.client.impl.ClientRequestContextImpl;
import org.jboss.resteasy.reactive.client.impl.RestClientRequestContext;
import org.jboss.resteasy.reactive.client.spi.ClientRestHandler;
import org.jboss.resteasy.reactive.client.spi.ResteasyReactiveClientRequestContext;
import org.jspecify.annotations.Nullable;

/** What the JAX-RS filter does only on Quarkus. Apart from it, since it must load where there is no Quarkus. */
final class Quarkus {
    private Quarkus() {}

    /**
     * For a method that returns an entity, Quarkus turns an error status into an exception before any response filter
     * runs. The caller would get that exception even after the repeated request had succeeded.
     */
    static void runBeforeTheStatusCheck(ClientRequestContext request, ClientResponseFilter filter) {
        RestClientRequestContext state = stateOf(request);
        List<ClientRestHandler> steps = new ArrayList<>();
        for (ClientRestHandler step : state.getHandlers()) {
            if (step instanceof ClientSetResponseEntityRestHandler) {
                steps.add(new ClientResponseFilterRestHandler(filter, true));
            }
            steps.add(step);
        }
        int position = state.getPosition();
        state.restart(steps.toArray(ClientRestHandler[]::new));
        state.setPosition(position);
    }

    /** A {@code Multi} or a file is fed from the first request's connection, so a repeat's reply would not reach it. */
    static boolean bypassesTheEntityStream(ClientRequestContext request) {
        return !stateOf(request).isRegisterBodyHandler() || stateOf(request).isFileDownload();
    }

    /** Quarkus runs response filters after a failure too, and then ends the call with it whatever they do. */
    static @Nullable Throwable failureOf(ClientRequestContext request) {
        return stateOf(request).getThrowable();
    }

    /** Closing the stream of a body that stalls would leave its connection open. */
    static void abort(ClientRequestContext request) {
        stateOf(request).getVertxClientResponse().request().reset();
    }

    static RestClientRequestContext stateOf(ClientRequestContext request) {
        return ((ClientRequestContextImpl) request).getRestClientRequestContext();
    }

    /** Runs a filter's last step, which may wait. On the event loop, the request is suspended while a worker does it. */
    static void offTheEventLoop(ClientRequestContext request, Runnable step) {
        if (!Context.isOnEventLoopThread() || !(request instanceof ResteasyReactiveClientRequestContext suspendable)) {
            step.run();
            return;
        }
        suspendable.suspend();
        Vertx.currentContext().executeBlocking(Executors.callable(step), false).onComplete(done -> {
            if (done.succeeded()) {
                suspendable.resume();
            } else {
                suspendable.resume(new ProcessingException(done.cause().getMessage(), done.cause()));
            }
        });
    }
}
