package dev.respite.testkit;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the HTTP/1.1 requests of one connection. A malformed one is a {@link ProtocolException}. */
final class RequestReader {
    private static final int MAX_LINE_BYTES = 64 * 1024;
    private static final int MAX_BODY_BYTES = 64 * 1024 * 1024;

    private static final Pattern REQUEST_LINE = Pattern.compile("(\\S+) (/\\S*) HTTP/1\\.[01]");
    // OkHttp and curl leave these as they are in a query, where Meta's tokens and field lists put them.
    private static final Pattern ILLEGAL_IN_URI = Pattern.compile("[|{}^`\"<>\\\\]");
    private static final Pattern BEARER = Pattern.compile("(?i)^Bearer +(\\S+)");
    private static final Pattern OAUTH_1 = Pattern.compile("\\boauth_token=\"([^\"]*)\"");
    private static final Pattern TOKEN_PARAMETER = Pattern.compile("(?:^|&)(?:access|oauth)_token=([^&]*)");

    private final InputStream in;
    private final OutputStream out;
    private final URI origin;

    RequestReader(InputStream in, OutputStream out, URI origin) {
        this.in = in;
        this.out = out;
        this.origin = origin;
    }

    /** The next request, with all of its body. Throws {@link EOFException} once the client has left. */
    Request next() throws IOException {
        Matcher start = REQUEST_LINE.matcher(line());
        if (!start.matches()) {
            throw new ProtocolException("The request does not start with 'METHOD /path HTTP/1.1'");
        }
        Map<String, List<String>> headers = headers();
        if (value(headers, "Expect").equalsIgnoreCase("100-continue")) {
            out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(StandardCharsets.ISO_8859_1));
            out.flush();
        }
        String body = new String(body(headers), StandardCharsets.UTF_8);
        try {
            URI uri = URI.create(origin
                    + ILLEGAL_IN_URI
                            .matcher(start.group(2))
                            .replaceAll(illegal -> URLEncoder.encode(illegal.group(), StandardCharsets.UTF_8)));
            return new Request(start.group(1), uri, account(uri, headers, body), headers, body);
        } catch (IllegalArgumentException e) {
            // The cause would quote the URI, token included.
            throw new ProtocolException("The request's URI or token is not validly encoded");
        }
    }

    private static String account(URI uri, Map<String, List<String>> headers, String body) {
        String authorization = value(headers, "Authorization");
        boolean form = value(headers, "Content-Type").startsWith("application/x-www-form-urlencoded");
        return find(BEARER, authorization)
                .or(() -> find(OAUTH_1, authorization)
                        .or(() -> find(TOKEN_PARAMETER, Objects.requireNonNullElse(uri.getRawQuery(), "")))
                        .or(() -> find(TOKEN_PARAMETER, form ? body : ""))
                        .map(token -> URLDecoder.decode(token, StandardCharsets.UTF_8)))
                .orElse("");
    }

    private static Optional<String> find(Pattern pattern, String text) {
        return pattern.matcher(text).results().findFirst().map(match -> match.group(1));
    }

    private static String value(Map<String, List<String>> headers, String name) {
        return Headers.first(headers, name).orElse("");
    }

    private Map<String, List<String>> headers() throws IOException {
        Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(); !line.isEmpty(); line = line()) {
            int colon = line.indexOf(':');
            if (colon < 1) {
                throw new ProtocolException("A header line has no name");
            }
            headers.computeIfAbsent(line.substring(0, colon), name -> new ArrayList<>())
                    .add(line.substring(colon + 1).strip());
        }
        return headers;
    }

    private byte[] body(Map<String, List<String>> headers) throws IOException {
        if (!headers.containsKey("Transfer-Encoding")) {
            return bytes(Headers.first(headers, "Content-Length").orElse("0"), 10, MAX_BODY_BYTES);
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        while (true) {
            byte[] chunk = bytes(line().split(";", 2)[0], 16, MAX_BODY_BYTES - body.size());
            if (chunk.length == 0) {
                headers(); // Skips the trailers.
                return body.toByteArray();
            }
            body.writeBytes(chunk);
            line();
        }
    }

    private byte[] bytes(String count, int radix, int room) throws IOException {
        long length;
        try {
            length = Long.parseLong(count.strip(), radix);
        } catch (NumberFormatException e) {
            throw new ProtocolException("The length of the body is not a number");
        }
        if (length < 0 || length > room) {
            throw new ProtocolException("The body must have from 0 to " + MAX_BODY_BYTES + " bytes");
        }
        byte[] bytes = in.readNBytes((int) length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return bytes;
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            if (line.length() == MAX_LINE_BYTES) {
                throw new ProtocolException("A line is longer than " + MAX_LINE_BYTES + " bytes");
            }
            line.append((char) next);
        }
        return line.toString().stripTrailing();
    }
}
