package dev.respite.testkit;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringTokenizer;

/**
 * One call, as a simulated platform or a {@link LoopbackServer.Handler} sees it.
 *
 * @param method the HTTP method, kept in upper case
 * @param uri the address; simulated platforms read its path and query, never its host
 * @param account who calls: on a {@link LoopbackServer} the request's token, or empty if it has none
 * @param headers found by a name in any letter case
 * @param body empty if there is none
 */
public record Request(String method, URI uri, String account, Map<String, List<String>> headers, String body) {
    public Request {
        method = method.strip().toUpperCase(Locale.ROOT);
        if (uri.isOpaque()) {
            throw new IllegalArgumentException("The URI has no path; write it as https://host/path or /path");
        }
        Objects.requireNonNull(account, "account");
        headers = Headers.copyOf(headers);
        Objects.requireNonNull(body, "body");
    }

    /** The first value of a header. */
    public Optional<String> header(String name) {
        return Headers.first(headers, name);
    }

    /** Leaves out the account, the query and the headers, since each may hold a token. */
    @Override
    public String toString() {
        return method + " " + uri.getRawPath();
    }

    boolean isRead() {
        return method.equals("GET") || method.equals("HEAD");
    }

    List<String> segments() {
        return segments(uri.getRawPath());
    }

    /** The parts of a path between its slashes, in a list that the caller may change. */
    static List<String> segments(String path) {
        List<String> segments = new ArrayList<>();
        for (StringTokenizer parts = new StringTokenizer(path, "/"); parts.hasMoreTokens(); ) {
            segments.add(parts.nextToken());
        }
        return segments;
    }
}
