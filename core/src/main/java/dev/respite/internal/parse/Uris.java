package dev.respite.internal.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** URLs as people write them. */
public final class Uris {
    /** The scheme and authority, or the nothing before a path that stands alone. */
    private static final Pattern ORIGIN = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*://[^/?#]*|(?=/)");

    /** What browsers and HTTP clients escape for their users, but {@link URI} refuses. */
    private static final Pattern UNESCAPED =
            Pattern.compile("[\\[\\]{}|\\\\^`\"<>\\p{Z}\\p{Cc}]|%(?!\\p{XDigit}{2})|#(?=.*#)");

    private Uris() {}

    /** Parses a URL whose path or query may hold unescaped characters, as {@code ?fields=insights{spend}} does. */
    public static URI parse(String text) {
        String url = text.strip();
        try {
            return new URI(url);
        } catch (URISyntaxException strict) {
            try {
                return new URI(escaped(url));
            } catch (URISyntaxException e) {
                // The exception's own message repeats the URI, and so any token in it.
                throw new IllegalArgumentException("Not a URI: " + e.getReason() + " at index " + e.getIndex());
            }
        }
    }

    private static String escaped(String url) {
        Matcher origin = ORIGIN.matcher(url);
        if (!origin.lookingAt()) {
            return url;
        }
        return origin.group()
                + UNESCAPED
                        .matcher(url.substring(origin.end()))
                        .replaceAll(
                                found -> URLEncoder.encode(found.group(), UTF_8).replace("+", "%20"));
    }

    /** The first value of a parameter in a query or a form, still encoded. */
    public static @Nullable String rawParameter(@Nullable String query, String name) {
        if (query == null) {
            return null;
        }
        for (int at = query.indexOf(name); at >= 0; at = query.indexOf(name, at + 1)) {
            int equals = at + name.length();
            if ((at == 0 || query.charAt(at - 1) == '&') && query.startsWith("=", equals)) {
                int end = query.indexOf('&', equals);
                return query.substring(equals + 1, end < 0 ? query.length() : end);
            }
        }
        return null;
    }

    /** The first value of a parameter in a query or a form. */
    public static @Nullable String parameter(@Nullable String query, String name) {
        String raw = rawParameter(query, name);
        return raw == null ? null : decode(raw.replace('+', ' '));
    }

    /** Undoes percent-encoding. A plus sign stays one, and text that is not validly encoded stays as it is. */
    public static String decode(String text) {
        try {
            return text.indexOf('%') < 0 ? text : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return text;
        }
    }

    /** In lower case, or empty. */
    public static String host(URI uri) {
        String host = uri.getHost();
        if (host == null && uri.getRawAuthority() != null) {
            // URI gives no host for a name with an underscore, which container networks allow.
            host = uri.getRawAuthority().replaceAll("^.*@|:\\d*$", "");
        }
        return host == null ? "" : host.toLowerCase(Locale.ROOT);
    }

    /** The port, or -1. */
    public static int port(URI uri) {
        String authority = uri.getHost() == null ? uri.getRawAuthority() : null;
        return authority != null && authority.matches(".*:\\d{1,5}")
                ? Integer.parseInt(authority.substring(authority.lastIndexOf(':') + 1))
                : uri.getPort();
    }
}
