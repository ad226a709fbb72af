package dev.respite.sdks;

import static java.util.stream.Collectors.joining;

import com.facebook.ads.sdk.APIException;
import com.facebook.ads.sdk.APIResponse;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Meta's Business SDK. It keeps a reply's headers as one string, and its status only as a line among them. */
final class MetaReader implements ReplyReader {
    /** {@code HttpURLConnection} lists the status line under a null name, which the SDK's JSON spells out. */
    static final String STATUS_LINE = "null";

    private static final Pattern STATUS = Pattern.compile("HTTP/\\S+ (\\d{3})");

    @Override
    public @Nullable Reply read(Object outcome) {
        if (outcome instanceof APIResponse response) {
            return response.getHeader() == null ? null : of(response);
        }
        return outcome instanceof ArrayList<?> list && isBatchResult(list) ? ofBatch(list) : null;
    }

    private static @Nullable Reply of(APIResponse response) {
        Map<String, List<String>> headers = headers(response.getHeader());
        List<String> statusLine = headers.remove(STATUS_LINE);
        Matcher status = STATUS.matcher(statusLine == null ? "" : String.join("", statusLine));
        if (status.lookingAt()) {
            return Reply.of(Integer.parseInt(status.group(1)), headers, response.getRawResponse());
        }
        // An exception without a status is an I/O error. The asynchronous methods drop it, and return errors as nodes.
        return response instanceof APIException ? null : Reply.of(200, headers, response.getRawResponse());
    }

    /** The blocking methods write headers as JSON, and the asynchronous ones as lines of {@code name: value}. */
    private static Map<String, List<String>> headers(String text) {
        Map<String, List<String>> headers = new HashMap<>();
        if (text.startsWith("{")) {
            for (var header : JsonParser.parseString(text).getAsJsonObject().entrySet()) {
                for (JsonElement value : header.getValue().getAsJsonArray()) {
                    SdkReader.addHeader(headers, header.getKey(), value.getAsString());
                }
            }
        } else {
            text.lines()
                    .map(line -> line.split(": ", 2))
                    .filter(parts -> parts.length == 2)
                    .forEach(parts -> SdkReader.addHeader(headers, parts[0], parts[1]));
        }
        return headers;
    }

    /** The items of {@code BatchRequest.execute()} have no headers, unlike nodes that a caller has put in a list. */
    private static boolean isBatchResult(List<?> list) {
        return list.stream().filter(Objects::nonNull).findFirst().orElse(null) instanceof APIResponse first
                && first.getHeader() == null;
    }

    /** The SDK keeps each failed item as Meta sent it. The others stay as gaps, so that every item keeps its place. */
    private static Reply ofBatch(List<?> items) {
        String body = items.stream()
                .map(item -> item instanceof APIException failure ? failure.getRawResponse() : "null")
                .collect(joining(",", "[", "]"));
        return SdkReader.answering(Reply.of(200, Map.of(), body), "POST", "https://graph.facebook.com/");
    }
}
