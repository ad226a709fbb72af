package dev.respite.sdks;

import static java.util.Objects.requireNonNullElse;

import com.twitter.clientlib.ApiException;
import com.twitter.clientlib.ApiResponse;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** X's SDK: its exception, and the result of {@code executeWithHttpInfo()}. Neither names the request. */
final class XReader implements ReplyReader {
    @Override
    public @Nullable Reply read(Object outcome) {
        // An I/O error has no status.
        if (outcome instanceof ApiException failure && failure.getCode() > 0) {
            return Reply.of(
                    failure.getCode(),
                    requireNonNullElse(failure.getResponseHeaders(), Map.of()),
                    failure.getResponseBody());
        }
        return outcome instanceof ApiResponse<?> response
                ? Reply.of(response.getStatusCode(), response.getHeaders(), null)
                : null;
    }
}
