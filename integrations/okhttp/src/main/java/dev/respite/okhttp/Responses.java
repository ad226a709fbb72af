package dev.respite.okhttp;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.BufferedSource;
import okio.ForwardingSource;
import okio.Okio;
import okio.Source;
import okio.Timeout;
import org.jspecify.annotations.Nullable;

/** Turns OkHttp's responses into replies. Apart from the reader, which must load where there is no OkHttp. */
final class Responses {
    private Responses() {}

    static Reply answering(Response response, @Nullable ResponseBody body) {
        Response first = response;
        for (Response prior = response; prior != null; prior = prior.priorResponse()) {
            first = prior;
        }
        return replyOf(response, body).to(callOf(first.request()));
    }

    static Call callOf(Request request) {
        return Call.of(request.method(), request.url().uri());
    }

    static Reply replyOf(Response response, @Nullable ResponseBody body) {
        // The counts in a response from OkHttp's cache are out of date.
        boolean cached = response.cacheResponse() != null && response.networkResponse() == null;
        Map<String, List<String>> headers =
                cached ? Map.of() : response.headers().toMultimap();
        Reply reply = body == null
                ? Reply.of(response.code(), headers, null)
                : Reply.ofStream(response.code(), headers, peek(response.code(), headers, body.source()))
                        .closing(() -> release(body.source()));
        for (Response prior = response.priorResponse(); prior != null; prior = prior.priorResponse()) {
            // OkHttp follows a 300 with a GET too.
            if (prior.code() >= 300 && prior.code() <= 303) {
                return reply.afterRedirect();
            }
        }
        return reply;
    }

    private static Reply.Body peek(int status, Map<String, List<String>> headers, BufferedSource source) {
        if (status < 400) {
            return () -> peek(source);
        }
        // The read timeout may be off, and starts over with each byte.
        long deadline = System.nanoTime() + Reply.patience(status, headers).toNanos();
        return () -> Okio.buffer(new Hurried(Okio.source(peek(source)), source.timeout(), deadline))
                .inputStream();
    }

    private static InputStream peek(BufferedSource source) {
        return (source.isOpen() ? source : source.getBuffer()).peek().inputStream();
    }

    /** Puts a deadline on the guard's own reads, and on none of the caller's. */
    private static final class Hurried extends ForwardingSource {
        private final Timeout timeout;
        private final long deadline;

        Hurried(Source view, Timeout timeout, long deadline) {
            super(view);
            this.timeout = timeout;
            this.deadline = deadline;
        }

        @Override
        public long read(Buffer sink, long byteCount) throws IOException {
            if (timeout.hasDeadline()) {
                return super.read(sink, byteCount);
            }
            timeout.deadlineNanoTime(deadline);
            try {
                return super.read(sink, byteCount);
            } finally {
                timeout.clearDeadline();
            }
        }
    }

    /** Frees the connection but keeps the bytes seen so far, since a Retry asks for the wait after it has discarded. */
    private static void release(BufferedSource source) throws IOException {
        Buffer seen = source.getBuffer().copy();
        try {
            source.close();
        } finally {
            source.getBuffer().clear();
            source.getBuffer().writeAll(seen);
        }
    }
}
