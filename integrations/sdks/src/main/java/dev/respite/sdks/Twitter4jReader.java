package dev.respite.sdks;

import static java.util.Objects.requireNonNullElse;

import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import twitter4j.TwitterException;
import twitter4j.TwitterResponse;
import twitter4j.v1.RateLimitStatus;

/** Twitter4J. It names no request, shows the body only in its message, and gives headers only by their exact name. */
final class Twitter4jReader implements ReplyReader {
    private static final List<String> HEADERS = Stream.concat(
                    Stream.of("Retry-After", "Date", "Age"),
                    Stream.of("X-Rate-Limit", "X-App-Limit-24hour", "X-User-Limit-24hour", "X-Account-Rate-Limit")
                            .flatMap(window -> Stream.of(window + "-Limit", window + "-Remaining", window + "-Reset")))
            .flatMap(name -> Stream.of(name, name.toLowerCase(Locale.ROOT)))
            .toList();

    @Override
    public @Nullable Reply read(Object outcome) {
        if (outcome instanceof TwitterException failure) {
            // Without an error status it stands for an I/O or parsing fault, or wraps the exception that has one.
            if (failure.getStatusCode() < 300) {
                return null;
            }
            Reply reply = Reply.of(failure.getStatusCode(), headers(failure), body(failure));
            // It reads the caller's stream to its end before the first of its requests.
            return SdkReader.wasThrownIn(failure, "twitter4j.TweetsResourcesImpl.uploadMediaChunked")
                    ? reply.afterPartialSend()
                    : reply;
        }
        RateLimitStatus window = outcome instanceof TwitterResponse response ? response.getRateLimitStatus() : null;
        if (window == null) {
            return null;
        }
        Map<String, List<String>> headers = Map.of(
                "x-rate-limit-limit", List.of(Integer.toString(window.getLimit())),
                "x-rate-limit-remaining", List.of(Integer.toString(window.getRemaining())),
                "x-rate-limit-reset", List.of(Integer.toUnsignedString(window.getResetTimeInSeconds())));
        return Reply.of(200, headers, null);
    }

    private static Map<String, List<String>> headers(TwitterException failure) {
        Map<String, List<String>> headers = new HashMap<>();
        for (String name : HEADERS) {
            String value = header(failure, name);
            if (value != null) {
                headers.put(name, List.of(value));
            }
        }
        return headers;
    }

    private static @Nullable String header(TwitterException failure, String name) {
        try {
            return failure.getResponseHeader(name);
        } catch (NullPointerException absent) {
            // This is how Twitter4J 4.1 answers for a header that the reply lacks.
            return null;
        }
    }

    private static String body(TwitterException failure) {
        if (failure.getErrorCode() != -1) {
            String text = SdkReader.quoted(failure.getErrorMessage());
            return "{\"errors\":[{\"code\":" + failure.getErrorCode() + ",\"message\":" + text + "}]}";
        }
        // A body with no error code follows Twitter4J's own words on the status.
        String message = requireNonNullElse(failure.getMessage(), "");
        int start = message.indexOf("\n{");
        return start < 0 ? "" : message.substring(start + 1);
    }
}
