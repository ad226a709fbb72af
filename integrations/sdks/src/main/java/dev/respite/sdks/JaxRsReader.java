package dev.respite.sdks;

import static java.util.Objects.requireNonNullElse;

import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import dev.respite.spi.Connections;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.client.ClientResponseContext;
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
        ClientResponseContext context = status >= 400 ? contextOf(response) : null;
        if (context != null) {
            ArrivingError body = new ArrivingError(response, context, headers);
            return Reply.ofStream(status, headers, body).closing(body::release);
        }
        // Here a wait can be given up only by buffering on another thread, which would race with the caller's own read.
        // So it is done only for a 429, which is discarded.
        Reply reply = status == 429
                ? Reply.ofReplay(status, headers, new ReplayStream(new Deferred(response)))
                : Reply.ofStream(status, headers, () -> decoded(buffered(response)));
        return reply.closing(() -> release(response, response));
    }

    /** Buffering frees the connection too, and leaves the body to a Retry that asks for the wait afterwards. */
    private static void release(Response response, AutoCloseable abort) {
        AutoCloseable close = () -> {
            if (buffered(response) == null) {
                abort.close();
            }
        };
        Connections.release(close, abort);
    }

    private static @Nullable ClientResponseContext contextOf(Response response) {
        if (JaxRsFilter.isFrom(JaxRsFilter.JERSEY, response)) {
            return Jersey.contextOf(response);
        }
        return JaxRsFilter.isFrom(JaxRsFilter.RESTEASY, response) ? Resteasy.contextOf(response) : null;
    }

    /** A client inflates the body only if it has been given an interceptor for that, and leaves the header either way. */
    private static InputStream decoded(byte @Nullable [] bytes) throws IOException {
        if (bytes == null) {
            return InputStream.nullInputStream();
        }
        InputStream body = new ByteArrayInputStream(bytes);
        boolean gzipped = bytes.length > 1 && bytes[0] == 0x1f && bytes[1] == (byte) 0x8b;
        return gzipped ? new GZIPInputStream(body) : body;
    }

    /** Null for a download, a body that the lambda has read, and on RESTEasy one with no {@code Content-Type}. */
    private static byte @Nullable [] buffered(Response response) throws IOException {
        String type = String.valueOf(response.getHeaderString(HttpHeaders.CONTENT_TYPE));
        try {
            // An earlier look at a stalled body may still be buffering it, on another thread.
            synchronized (response) {
                boolean readable = !DOWNLOAD.matcher(type).lookingAt() && response.bufferEntity();
                return readable ? requireNonNullElse(response.readEntity(byte[].class), new byte[0]) : null;
            }
        } catch (IllegalStateException readByTheLambda) {
            return null;
        } catch (ProcessingException e) {
            throw new IOException(e);
        }
    }

    /**
     * An error's body, which is buffered only once all of it has arrived. Until then the response reads from a {@link
     * ReplayStream}, so that the rules can stop waiting and the caller still gets every byte.
     */
    private static final class ArrivingError implements Reply.Body {
        private static final int MAX_BYTES = 1024 * 1024;

        private final Response response;
        private final ClientResponseContext context;
        private final Map<String, List<String>> headers;
        private boolean awaited;

        /** The bytes off the wire, for a body that the client will not buffer. */
        private byte @Nullable [] arrived;

        /** What had arrived when the body stalled, broke off or grew too long; null if it is whole. */
        private @Nullable Reply unfinished;

        ArrivingError(Response response, ClientResponseContext context, Map<String, List<String>> headers) {
            this.response = response;
            this.context = context;
            this.headers = headers;
        }

        @Override
        public InputStream open() throws IOException {
            if (!awaited) {
                awaited = true;
                unfinished = await();
            }
            if (unfinished != null) {
                return unfinished.open(MAX_BYTES);
            }
            byte[] bytes = buffered(response);
            return decoded(bytes == null ? arrived : bytes);
        }

        private @Nullable Reply await() {
            InputStream wire = unbuffered();
            if (wire == null) {
                return null;
            }
            ReplayStream replay = new ReplayStream(wire);
            Reply arriving = Reply.ofReplay(response.getStatus(), headers, replay);
            try {
                arrived = arriving.open(MAX_BYTES).readNBytes(MAX_BYTES);
                return arrived.length < MAX_BYTES ? null : arriving;
            } catch (IOException _) {
                return arriving;
            } finally {
                // Afterwards, since RESTEasy then forgets that its stream has been read from.
                context.setEntityStream(replay);
            }
        }

        private @Nullable InputStream unbuffered() {
            try {
                InputStream entity = context.getEntityStream();
                return entity instanceof ByteArrayInputStream ? null : entity;
            } catch (IllegalStateException | ProcessingException readByTheLambda) {
                return null;
            }
        }

        void release() {
            JaxRsReader.release(response, () -> JaxRsFilter.abort(context, response));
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
                body = decoded(buffered(response));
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
