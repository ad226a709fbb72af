package dev.respite.sdks;

import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import dev.respite.spi.Connections;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A JAX-RS client's {@code Response}, and the {@code WebApplicationException} that holds one. The only way to look at
 * such a body and leave it to the caller is to buffer all of it, so a download is never looked at.
 */
final class JaxRsReader implements ReplyReader {
    private static final Pattern DOWNLOAD = Pattern.compile("(?i)(image|audio|video)/|application/(octet-stream|zip)");

    @Override
    public @Nullable Reply read(Object outcome) {
        Object result = outcome instanceof WebApplicationException failure ? failure.getResponse() : outcome;
        if (!(result instanceof Response response)) {
            return null;
        }
        int status = response.getStatus();
        Map<String, List<String>> headers = new HashMap<>(response.getStringHeaders());
        headers.keySet().removeIf(HttpHeaders.CONTENT_ENCODING::equalsIgnoreCase);
        // A 429 needs no body to start its block. For any other status, the caller would wait for the body as long.
        Reply reply = status == 429
                ? Reply.ofReplay(status, headers, new ReplayStream(new Deferred(response)))
                : Reply.ofStream(status, headers, () -> decoded(response));
        // Buffering frees the connection too, and leaves the body to a Retry that asks for the wait afterwards.
        return reply.closing(() -> Connections.release(() -> buffered(response), response));
    }

    /** A client inflates the body only if it has been given an interceptor for that, and leaves the header either way. */
    private static InputStream decoded(Response response) throws IOException {
        byte[] bytes = buffered(response);
        InputStream body = new ByteArrayInputStream(bytes);
        boolean gzipped = bytes.length > 1 && bytes[0] == 0x1f && bytes[1] == (byte) 0x8b;
        return gzipped ? new GZIPInputStream(body) : body;
    }

    private static byte[] buffered(Response response) throws IOException {
        String type = String.valueOf(response.getHeaderString(HttpHeaders.CONTENT_TYPE));
        try {
            // An earlier look at a stalled body may still be buffering it, on another thread.
            synchronized (response) {
                boolean readable = !DOWNLOAD.matcher(type).lookingAt() && response.bufferEntity();
                byte[] bytes = readable ? response.readEntity(byte[].class) : null;
                return bytes == null ? new byte[0] : bytes;
            }
        } catch (IllegalStateException readByTheLambda) {
            return new byte[0];
        } catch (ProcessingException e) {
            throw new IOException(e);
        }
    }

    /** The body as a stream that buffers at its first read, so that the wait for it can be given up. */
    private static final class Deferred extends InputStream {
        private final Response response;
        private @Nullable InputStream body;

        Deferred(Response response) {
            this.response = response;
        }

        private InputStream body() throws IOException {
            if (body == null) {
                body = decoded(response);
            }
            return body;
        }

        @Override
        public int read() throws IOException {
            return body().read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return body().read(into, offset, length);
        }
    }
}
