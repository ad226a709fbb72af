package dev.respite.sdks;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.HttpHeaders;
import com.google.api.client.http.HttpResponseException;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Google's HTTP client, with or without the API client that is built on it. */
final class GoogleReader implements ReplyReader {
    private static final boolean HAS_API_CLIENT =
            SdkReader.isPresent("com.google.api.client.googleapis.json.GoogleJsonResponseException");

    /** Only the message names the request: its second line, by {@code HttpResponseException.computeMessageBuffer}. */
    private static final Pattern REQUEST = Pattern.compile(".*\\n([A-Z]+) (\\S+)");

    @Override
    public @Nullable Reply read(Object outcome) {
        if (!(outcome instanceof HttpResponseException failure)) {
            return null;
        }
        Reply reply = Reply.of(failure.getStatusCode(), headers(failure.getHeaders()), body(failure));
        Matcher request = REQUEST.matcher(String.valueOf(failure.getMessage()));
        if (request.lookingAt()) {
            reply = SdkReader.answering(reply, request.group(1), request.group(2));
        }
        // A GET that was not the first request may be what a 303 made of a write.
        boolean followUp = failure.getAttemptCount() > 1
                && reply.call().filter(Call::isRead).isPresent();
        return followUp ? reply.afterRedirect() : reply;
    }

    private static Map<String, List<String>> headers(@Nullable HttpHeaders headers) {
        Map<String, List<String>> values = new HashMap<>();
        if (headers != null) {
            headers.keySet().forEach(name -> values.put(name, headers.getHeaderStringValues(name)));
        }
        return values;
    }

    private static @Nullable String body(HttpResponseException failure) {
        // The API client keeps only what was inside "error".
        return HAS_API_CLIENT && failure instanceof GoogleJsonResponseException json && json.getDetails() != null
                ? "{\"error\":" + failure.getContent() + "}"
                : failure.getContent();
    }
}
