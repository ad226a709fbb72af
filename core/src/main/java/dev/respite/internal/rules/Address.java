package dev.respite.internal.rules;

import dev.respite.internal.parse.Content;
import dev.respite.internal.parse.Request;
import dev.respite.internal.parse.Uris;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A call's request, taken apart for a table to look at. It holds tokens, so it is never printed. */
public final class Address {
    private final Request request;
    private final List<String> segments;
    private final List<RoutePattern> routes;
    private final @Nullable Memory memory;

    /** Several buckets may ask for one field, and the body is searched for it only once. */
    private final Map<String, Optional<String>> bodyFields;

    Address(Request request, String path, TableBuilder table, @Nullable Memory memory) {
        this.routes = table.routes;
        this.request = request;
        this.memory = memory;
        this.bodyFields = request.content().isEmpty() ? Map.of() : new ConcurrentHashMap<>();
        List<String> kept = new ArrayList<>();
        for (int start = 0, end; start < path.length(); start = end + 1) {
            end = path.indexOf('/', start);
            end = end < 0 ? path.length() : end;
            String segment = path.substring(start, end);
            if (!segment.isEmpty() && !(kept.isEmpty() && table.ignoredPrefix.test(segment))) {
                kept.add(segment);
            }
        }
        this.segments = List.copyOf(kept);
    }

    public String method() {
        return request.method();
    }

    public boolean isRead() {
        return method().equals("GET") || method().equals("HEAD");
    }

    public URI uri() {
        return request.uri();
    }

    /** In lower case, with the port unless that is a scheme's own. */
    public String host() {
        int port = Uris.port(uri());
        return port == -1 || port == 80 || port == 443 ? Uris.host(uri()) : Uris.host(uri()) + ':' + port;
    }

    /** The path's segments, still percent-encoded, after those that the platform ignores. */
    public List<String> segments() {
        return segments;
    }

    /** The segment at an index, or an empty string. */
    public String segment(int index) {
        return index >= 0 && index < segments.size() ? segments.get(index) : "";
    }

    public String lastSegment() {
        return segment(segments.size() - 1);
    }

    /** The segment that the platform's own routes give this name, decoded. */
    @Nullable
    String segmentNamed(String name) {
        return RoutePattern.valueOf(name, this, routes);
    }

    /** Whether the query has this parameter. */
    public boolean hasParameter(String name) {
        return Uris.rawParameter(uri().getRawQuery(), name) != null;
    }

    public Content content() {
        return request.content();
    }

    /** A parameter of the query, or else a field of the body; null if it is absent or blank. */
    public @Nullable String field(String name) {
        String value = Uris.parameter(uri().getRawQuery(), name);
        if (value == null && !content().isEmpty()) {
            value = bodyFields
                    .computeIfAbsent(
                            name, absent -> Optional.ofNullable(content().field(name)))
                    .orElse(null);
        }
        return value == null || value.isBlank() ? null : value.strip();
    }

    /** The target that the user named, or else the first of these {@linkplain #field fields} that the call has. */
    public @Nullable String target(String... fields) {
        String target = request.target().isEmpty() ? null : request.target();
        for (int i = 0; target == null && i < fields.length; i++) {
            target = field(fields[i]);
        }
        return target;
    }

    /** What an earlier reply {@linkplain Exchange#learn taught} under this key, if the guard still remembers it. */
    public @Nullable String learned(String key) {
        return memory == null ? null : memory.fact(key);
    }
}
