package dev.respite.testkit;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A reply with a text body.
 *
 * @param status the HTTP status
 * @param headers found by a name in any letter case
 * @param body empty if there is none; a {@link LoopbackServer} sends it as UTF-8
 */
public record Response(int status, Map<String, List<String>> headers, String body) implements Answer {
    public Response {
        headers = Headers.copyOf(headers);
        Objects.requireNonNull(body, "body");
    }

    /** A reply without headers. */
    public static Response of(int status, String body) {
        return new Response(status, Map.of(), body);
    }

    /** A copy with one more header line. Earlier values of that header stay. */
    public Response withHeader(String name, String value) {
        Map<String, List<String>> more = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        more.putAll(headers);
        more.merge(name, List.of(value), Headers::concat);
        return new Response(status, more, body);
    }

    /** The first value of a header. */
    public Optional<String> header(String name) {
        return Headers.first(headers, name);
    }
}
