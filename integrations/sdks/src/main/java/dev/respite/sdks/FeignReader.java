package dev.respite.sdks;

import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import dev.respite.spi.Connections;
import feign.FeignException;
import feign.Request;
import feign.Response;
import feign.RetryableException;
import feign.TypedResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Feign's exceptions, and the responses of methods that return {@code Response} or {@code TypedResponse}. */
final class FeignReader implements ReplyReader {
    @Override
    public @Nullable Reply read(Object outcome) {
        if (outcome instanceof FeignException failure) {
            // An I/O error has no status. With Retry-After, the headers and body are on the cause, which comes next.
            boolean wrapper = failure instanceof RetryableException && failure.getCause() instanceof FeignException;
            return failure.status() <= 0 || wrapper
                    ? null
                    : answering(
                            Reply.of(failure.status(), failure.responseHeaders(), failure.contentUTF8()),
                            failure.request());
        }
        if (outcome instanceof Response response) {
            Map<String, Collection<String>> headers = new HashMap<>(response.headers());
            // Feign's client inflates the body and leaves the header.
            headers.keySet().removeIf("content-encoding"::equalsIgnoreCase);
            Reply reply = response.body() instanceof RespiteCapability.ReplayBody replay
                    ? Reply.ofReplay(response.status(), headers, replay.stream())
                    : Reply.ofStream(response.status(), headers, () -> peek(response.body()));
            return answering(reply.closing(() -> Connections.release(response, response)), response.request());
        }
        if (outcome instanceof TypedResponse<?> response) {
            return answering(Reply.of(response.status(), response.headers(), null), response.request());
        }
        return null;
    }

    private static InputStream peek(Response.@Nullable Body body) throws IOException {
        return body != null && body.isRepeatable() ? body.asInputStream() : InputStream.nullInputStream();
    }

    private static Reply answering(Reply reply, @Nullable Request request) {
        return request == null
                ? reply
                : SdkReader.answering(reply, request.httpMethod().name(), request.url());
    }
}
