package dev.respite.spring.internal.blocking;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.spi.Connections;
import dev.respite.spi.RequestContent;
import dev.respite.spring.internal.Guards;
import dev.respite.spring.internal.clients.Fields;
import dev.respite.spring.internal.clients.FormFields;
import dev.respite.spring.internal.clients.RequestAttributes;
import dev.respite.spring.internal.clients.ResourceBodies;
import dev.respite.spring.internal.clients.SpringReplyReader;
import dev.respite.spring.internal.clients.WrittenValues;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.StreamingHttpOutputMessage;
import org.springframework.http.client.AbstractClientHttpRequest;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.util.FastByteArrayOutputStream;
import org.springframework.util.StreamUtils;

/** A request that is only written down until it is executed, so that a guard can hold it back or send it again. */
final class GuardedRequest extends AbstractClientHttpRequest implements StreamingHttpOutputMessage {
    private static final String APACHE = "org.springframework.http.client.HttpComponentsClientHttpRequest";

    private final ClientHttpRequestFactory factory;
    private final Guards guards;
    private final URI uri;
    private final HttpMethod method;
    private @Nullable Body body;
    private @Nullable FastByteArrayOutputStream buffer;

    GuardedRequest(ClientHttpRequestFactory factory, Guards guards, URI uri, HttpMethod method) {
        this.factory = factory;
        this.guards = guards;
        this.uri = uri;
        this.method = method;
    }

    @Override
    public HttpMethod getMethod() {
        return method;
    }

    @Override
    public URI getURI() {
        return uri;
    }

    @Override
    public void setBody(Body body) {
        this.body = body;
    }

    @Override
    protected OutputStream getBodyInternal(HttpHeaders headers) {
        if (buffer == null) {
            buffer = new FastByteArrayOutputStream();
            body = new Marked(buffer::writeTo, true);
        }
        return buffer;
    }

    @Override
    protected ClientHttpResponse executeInternal(HttpHeaders headers) throws IOException {
        Guard guard = guards.of(uri, getAttributes());
        if (guard == null) {
            // As in Spring's own requests, bytes from getBody() do not invite the client to resend.
            return send(create(), buffer == null ? body : buffer::writeTo);
        }
        Call call = RequestAttributes.describe(callWithBody(headers), getAttributes(), headers);
        AtomicReference<PeekedResponse> latest = new AtomicReference<>();
        Reply reply = guard.execute(call, () -> {
            PeekedResponse response = sendOnce(call);
            latest.set(response);
            return response.reply(call, guard.platform());
        });
        PeekedResponse response = requireNonNull(latest.get());
        if (SpringReplyReader.needsMark(guard, call, reply, guards.clock())) {
            response.mark(guard);
        }
        return response;
    }

    private Call callWithBody(HttpHeaders headers) throws IOException {
        Call call = Call.of(method.name(), uri);
        if (body == null) {
            return call;
        }
        Resource resource = ResourceBodies.streamedBy(body);
        if (resource != null) {
            // Spring calls every resource but an InputStreamResource repeatable.
            return body.repeatable() && !resource.isOpen() ? call : call.oneShot();
        }
        String type = headers.getFirst(HttpHeaders.CONTENT_TYPE);
        Call form = type != null && type.startsWith("multipart/") ? FormFields.describe(call, body) : null;
        if (!body.repeatable()) {
            return requireNonNullElse(form, call).oneShot();
        }
        if (form != null) {
            return WrittenValues.areUsedUpBy(body) ? form.oneShot() : form;
        }
        if (type != null && type.contains("json") && headers.getContentLength() < 0) {
            // Serialized once: Spring calls any object repeatable, even one that holds an iterator.
            FastByteArrayOutputStream json = new FastByteArrayOutputStream();
            body.writeTo(StreamUtils.nonClosing(json));
            body = new Marked(json::writeTo, true);
        } else if (buffer == null && WrittenValues.areUsedUpBy(body)) {
            return call.oneShot();
        }
        return RequestContent.describe(call, type, body::writeTo);
    }

    private PeekedResponse sendOnce(Call call) throws IOException {
        ClientHttpRequest request = create();
        try {
            return sendOnce(call, request);
        } catch (IOException e) {
            if (!call.isRead()) {
                markIfUnsent(request, e);
            }
            throw e;
        }
    }

    private static void markIfUnsent(ClientHttpRequest write, IOException failure) {
        if (write.getClass().getName().equals(APACHE)) {
            Connections.markUnsent(failure);
        } else if (Fields.read(write, "httpClient") instanceof HttpClient jdk) {
            Connections.markUnsent(failure, jdk);
        }
    }

    /** Apache's client sleeps through a 429 or 503 and resends, unless the request has a body that cannot be repeated. */
    private PeekedResponse sendOnce(Call call, ClientHttpRequest request) throws IOException {
        if (!request.getClass().getName().equals(APACHE)) {
            return new PeekedResponse(send(request, body), null);
        }
        if (body != null) {
            return new PeekedResponse(send(request, new Marked(body, false)), new ApacheAbort(request));
        }
        request.getHeaders().setContentLength(0);
        Body empty = call.isRead() ? new ApacheReadBody(request) : out -> {};
        return new PeekedResponse(send(request, empty), new ApacheAbort(request));
    }

    private ClientHttpRequest create() throws IOException {
        ClientHttpRequest request = factory.createRequest(uri, method);
        getHeaders()
                .forEach((name, values) ->
                        values.forEach(value -> request.getHeaders().add(name, value)));
        request.getAttributes().putAll(getAttributes());
        return request;
    }

    private static ClientHttpResponse send(ClientHttpRequest request, @Nullable Body body) throws IOException {
        if (body != null && request instanceof StreamingHttpOutputMessage streaming) {
            streaming.setBody(body);
        } else if (body != null) {
            body.writeTo(request.getBody());
        }
        return request.execute();
    }

    private record Marked(Body body, boolean repeatable) implements Body {
        @Override
        public void writeTo(OutputStream out) throws IOException {
            body.writeTo(out);
        }
    }
}
