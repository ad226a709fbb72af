package dev.respite.sdks;

import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import dev.respite.spi.Connections;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hc.client5.http.HttpResponseException;
import org.apache.hc.client5.http.async.methods.SimpleHttpResponse;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.io.ModalCloseable;
import org.jspecify.annotations.Nullable;

/** Apache HttpClient 5: its blocking and asynchronous responses, and the exception of its response handlers. */
final class ApacheReader implements ReplyReader {
    private static final byte[] NO_BODY = {};

    /** In older releases the exception has only the status. */
    private static final boolean KEEPS_CONTENT = Stream.of(HttpResponseException.class.getMethods())
            .anyMatch(method -> method.getName().equals("getContentBytes"));

    @Override
    public @Nullable Reply read(Object outcome) {
        if (outcome instanceof ClassicHttpResponse response) {
            return replyOf(response).closing(() -> Connections.release(response, () -> abort(response)));
        }
        if (outcome instanceof SimpleHttpResponse response) {
            return ofBytes(response.getCode(), headers(response), response.getBodyBytes());
        }
        return outcome instanceof HttpResponseException failure
                ? ofBytes(failure.getStatusCode(), Map.of(), KEEPS_CONTENT ? failure.getContentBytes() : null)
                : null;
    }

    static Reply replyOf(ClassicHttpResponse response) {
        HttpEntity entity = response.getEntity();
        if (entity == null || entity.isRepeatable()) {
            Reply.Body body = entity == null ? InputStream::nullInputStream : entity::getContent;
            return Reply.ofStream(response.getCode(), headers(response), body);
        }
        try {
            ReplayEntity replay = entity instanceof ReplayEntity known ? known : new ReplayEntity(entity);
            response.setEntity(replay);
            return Reply.ofReplay(response.getCode(), headers(response), replay.stream);
        } catch (IOException e) {
            // The caller meets it too, on asking for the content.
            return Reply.ofStream(response.getCode(), headers(response), () -> {
                throw e;
            });
        }
    }

    private static Reply ofBytes(int status, Map<String, List<String>> headers, byte @Nullable [] body) {
        return Reply.ofBytes(status, headers, body == null ? NO_BODY : body);
    }

    private static Map<String, List<String>> headers(HttpResponse response) {
        Map<String, List<String>> headers = new HashMap<>();
        for (Header header : response.getHeaders()) {
            SdkReader.addHeader(headers, header.getName(), header.getValue());
        }
        return headers;
    }

    private static void abort(ClassicHttpResponse response) throws IOException {
        if (response instanceof ModalCloseable closeable) {
            closeable.close(CloseMode.IMMEDIATE);
        } else {
            response.close();
        }
    }

    /** An entity that gives its reader the bytes that Respite has looked at, and then the rest. */
    private static final class ReplayEntity extends HttpEntityWrapper {
        private final ReplayStream stream;

        ReplayEntity(HttpEntity entity) throws IOException {
            super(entity);
            this.stream = new ReplayStream(entity.getContent());
        }

        @Override
        public InputStream getContent() {
            return stream;
        }

        @Override
        public void writeTo(OutputStream out) throws IOException {
            try (stream) {
                stream.transferTo(out);
            }
        }
    }
}
