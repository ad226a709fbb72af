package dev.respite.platform;

import dev.respite.http.Call;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** A call's method and URI, taken apart. It holds tokens, so it is never printed. */
final class Address {
    final String method;
    final boolean read;

    /** The path's segments, still percent-encoded, after those that the platform ignores. */
    final List<String> segments = new ArrayList<>(8);

    private final URI uri;

    Address(Call call, Predicate<String> ignoredPrefix) {
        uri = call.uri();
        method = call.method();
        read = call.isRead();
        String path = uri.getRawPath() == null ? "" : uri.getRawPath();
        for (int from = 0, to; from < path.length(); from = to + 1) {
            to = path.indexOf('/', from);
            to = to < 0 ? path.length() : to;
            String segment = path.substring(from, to);
            if (!segment.isEmpty() && !(segments.isEmpty() && ignoredPrefix.test(segment))) {
                segments.add(segment);
            }
        }
    }

    /** In lower case, with the port unless that is a scheme's own. */
    String host() {
        int port = port(uri);
        return port == -1 || port == 80 || port == 443 ? host(uri) : host(uri) + ':' + port;
    }

    static String host(URI uri) {
        String host = uri.getHost();
        if (host == null && uri.getRawAuthority() != null) {
            // URI gives no host for a name with an underscore, which container networks allow.
            host = uri.getRawAuthority().replaceAll("^.*@|:\\d*$", "");
        }
        return host == null ? "" : host.toLowerCase(Locale.ROOT);
    }

    static int port(URI uri) {
        String authority = uri.getHost() == null ? uri.getRawAuthority() : null;
        return authority != null && authority.matches(".*:\\d{1,5}")
                ? Integer.parseInt(authority.substring(authority.lastIndexOf(':') + 1))
                : uri.getPort();
    }

    /** The segment at an index, or an empty string. */
    String segment(int index) {
        return index >= 0 && index < segments.size() ? segments.get(index) : "";
    }

    String lastSegment() {
        return segment(segments.size() - 1);
    }

    boolean hasParameter(String name) {
        String query = uri.getRawQuery();
        return query != null && query.contains(name) && ('&' + query).contains('&' + name + '=');
    }
}
