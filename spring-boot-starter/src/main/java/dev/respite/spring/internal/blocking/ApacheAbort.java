package dev.respite.spring.internal.blocking;

import dev.respite.spring.internal.clients.Fields;
import org.apache.hc.core5.concurrent.Cancellable;
import org.springframework.http.client.ClientHttpRequest;

/** Cuts the connection of a request through Apache's client, whose every way of closing a body reads it first. */
record ApacheAbort(ClientHttpRequest request) implements AutoCloseable {
    @Override
    public void close() {
        if (Fields.read(request, "httpRequest") instanceof Cancellable own) {
            own.cancel();
        }
    }
}
