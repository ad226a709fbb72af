package dev.respite.spring.internal.blocking;

import dev.respite.spring.internal.clients.Fields;
import java.io.OutputStream;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.jspecify.annotations.Nullable;
import org.springframework.http.StreamingHttpOutputMessage;
import org.springframework.http.client.ClientHttpRequest;

/**
 * An empty body for a read through Apache's client, which asks the body before it sends a request again. This one agrees
 * to a redirect, an authentication challenge and a stale connection, but not to sleeping through a 429 or 503.
 */
final class ApacheReadBody implements StreamingHttpOutputMessage.Body {
    private final @Nullable Object context;

    ApacheReadBody(ClientHttpRequest request) {
        this.context = Fields.read(request, "httpContext");
    }

    @Override
    public void writeTo(OutputStream out) {}

    @Override
    public boolean repeatable() {
        HttpResponse latest = context instanceof HttpContext known
                ? HttpCoreContext.cast(known).getResponse()
                : null;
        return latest == null || (latest.getCode() != 429 && latest.getCode() != 503);
    }
}
