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

    /** The query of a chunk, or of an upload that is made in one request. */
    private static final Pattern CARRIES_MEDIA = Pattern.compile("(^|&)(upload_id=|uploadType=(media|multipart))");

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
        if (failure.getAttemptCount() > 1 && reply.call().filter(Call::isRead).isPresent()) {
            return reply.afterRedirect();
        }
        return hasMovedMedia(failure, reply.call().orElse(null)) ? reply.afterPartialSend() : reply;
    }

    /**
     * Whether the SDK has read from the caller's stream, or written to it. A repeat would then publish the rest of a
     * video as if it were the whole. Only the request that opens a resumable upload comes before any of that.
     */
    private static boolean hasMovedMedia(HttpResponseException failure, @Nullable Call request) {
        if (SdkReader.wasThrownIn(failure, "com.google.api.client.googleapis.media.MediaHttpDownloader")) {
            return true;
        }
        if (request != null
                && CARRIES_MEDIA
                        .matcher(String.valueOf(request.uri().getRawQuery()))
                        .find()) {
            return true;
        }
        // A chunk is a PUT to wherever the server said. Unlike a plain PUT, it returns its error to the uploader.
        boolean mayBeChunk = request == null || request.method().equals("PUT");
        return mayBeChunk && !SdkReader.wasThrownIn(failure, "com.google.api.client.http.HttpRequest.execute");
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
