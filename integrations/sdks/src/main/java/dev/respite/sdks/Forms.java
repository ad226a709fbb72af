package dev.respite.sdks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.http.Call;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Shows a guard the fields that a client has not yet written as a body. */
final class Forms {
    private Forms() {}

    /** The call with these fields as its content. Short fields come first, so a long one cannot push out the token. */
    static Call describe(Call call, Map<String, List<String>> fields) {
        String form = fields.entrySet().stream()
                .flatMap(field -> field.getValue().stream().map(value -> encode(field.getKey()) + '=' + encode(value)))
                .sorted(Comparator.comparingInt(String::length))
                .collect(Collectors.joining("&"));
        return call.content("application/x-www-form-urlencoded", form.getBytes(UTF_8));
    }

    private static String encode(Object value) {
        String text = String.valueOf(value);
        return URLEncoder.encode(text.substring(0, Math.min(text.length(), Call.MAX_CONTENT_BYTES)), UTF_8);
    }
}
