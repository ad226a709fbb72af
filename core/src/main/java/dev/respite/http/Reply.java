package dev.respite.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A response in a form that no client owns. A guarded lambda may return one, and a {@link ReplyReader} makes one. */
public final class Reply {
    /** Shows a body from its first byte, as often as asked, without taking anything away from the caller. */
    @FunctionalInterface
    public interface Body {
        InputStream open() throws IOException;
    }

    private final int status;
    private final Map<String, String> headers;
    private final Body body;
    private final @Nullable Call call;
    private final boolean redirected;
    private final @Nullable AutoCloseable resource;

    private Reply(
            int status,
            Map<String, String> headers,
            Body body,
            @Nullable Call call,
            boolean redirected,
            @Nullable AutoCloseable resource) {
        this.status = status;
        this.headers = headers;
        this.body = body;
        this.call = call;
        this.redirected = redirected;
        this.resource = resource;
    }

    /** A reply with a text body, or none. Header names may be in any case. */
    public static Reply of(int status, Map<String, ? extends Collection<String>> headers, @Nullable String body) {
        return ofStream(status, headers, new Text(body == null ? "" : body));
    }

    /** A reply with a body as it came off the wire, gzipped if {@code Content-Encoding} says so. */
    public static Reply ofBytes(int status, Map<String, ? extends Collection<String>> headers, byte[] body) {
        return ofStream(status, headers, () -> new ByteArrayInputStream(body));
    }

    /** A reply whose body is opened only if a rule needs it, and read only as far as needed. */
    public static Reply ofStream(int status, Map<String, ? extends Collection<String>> headers, Body body) {
        return new Reply(status, Headers.byName(headers), body, null, false, null);
    }

    /**
     * A reply whose body is a blocking stream, which the caller can still read from its first byte. The rules wait for
     * an error's body no longer than its {@link #patience}, whatever timeouts the client has.
     */
    public static Reply ofReplay(int status, Map<String, ? extends Collection<String>> headers, ReplayStream body) {
        // A bounded read takes a second thread. A success is spared that, since its caller waits for the body anyway.
        return ofStream(status, headers, status < 400 ? body::peek : () -> body.peek(patience(status, headers)));
    }

    /**
     * How long the rules wait for the start of a body before they judge by what has come. It is 1 s if the status or
     * {@code Retry-After} already shows a limit, since other calls go until its block starts, and otherwise 10 s.
     */
    public static Duration patience(int status, Map<String, ?> headers) {
        boolean limited =
                status == 429 || (status >= 400 && headers.keySet().stream().anyMatch("Retry-After"::equalsIgnoreCase));
        return Duration.ofSeconds(limited ? 1 : 10);
    }

    /** This reply as the answer to a call. Without one, {@code Respite} assumes a POST to an unknown URL. */
    public Reply to(Call call) {
        return new Reply(status, headers, body, call, redirected, resource);
    }

    /** This reply as met after a 301, 302 or 303. The first request may have taken effect, so it is never resent. */
    public Reply afterRedirect() {
        return new Reply(status, headers, body, call, true, resource);
    }

    /**
     * This reply as met after its lambda has done something that a repeat would not undo, such as sending two chunks of
     * an upload. As after a redirect, its limits start their blocks, and the lambda is never run again.
     */
    public Reply afterPartialSend() {
        return afterRedirect();
    }

    /** This reply with something to close if it is discarded for a retry or a block. */
    public Reply closing(AutoCloseable resource) {
        return new Reply(status, headers, body, call, redirected, resource);
    }

    public int status() {
        return status;
    }

    /** The headers by lower-case name. The lines of a repeated header are joined with commas. */
    public Map<String, String> headers() {
        return headers;
    }

    public Optional<Call> call() {
        return Optional.ofNullable(call);
    }

    /** Whether a redirect or a partial send came first, so that the call must not be repeated. */
    public boolean isRedirected() {
        return redirected;
    }

    /** The whole body as UTF-8 text. */
    public String body() {
        if (body instanceof Text text) {
            return text.value;
        }
        try (InputStream in = open(Integer.MAX_VALUE)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether the body was given as text, so that {@link #body()} costs nothing. */
    public boolean isText() {
        return body instanceof Text;
    }

    /** The start of the decoded body. Neither the bytes read nor the bytes inflated exceed the limit. */
    public InputStream open(int limit) throws IOException {
        InputStream raw = new LimitedStream(body.open(), limit);
        boolean gzipped = !isText() && "gzip".equalsIgnoreCase(headers.get("content-encoding"));
        return gzipped ? new LimitedStream(new GZIPInputStream(raw), limit) : raw;
    }

    /** Frees the connection of a reply that the caller will never see. */
    public void discard() {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (Exception _) {
            // Nobody is left to tell, and a connection that fails to close is gone anyway.
        }
    }

    /** The status only, since headers and bodies hold tokens. */
    @Override
    public String toString() {
        return "Reply " + status;
    }

    private record Text(String value) implements Body {
        @Override
        public InputStream open() {
            return new ByteArrayInputStream(value.getBytes(UTF_8));
        }
    }
}
