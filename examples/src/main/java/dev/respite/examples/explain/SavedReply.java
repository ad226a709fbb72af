package dev.respite.examples.explain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.regex.Pattern.CASE_INSENSITIVE;
import static java.util.regex.Pattern.DOTALL;
import static java.util.regex.Pattern.MULTILINE;

import dev.respite.http.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the output of {@code curl -i}: the heads of any preliminary replies, then the final head and its body. */
final class SavedReply {
    /** Twice the most that any rule reads, which is a Meta batch. */
    static final int LIMIT_MIB = 16;

    private static final String BYTE_ORDER_MARK = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);
    private static final String GZIP_MAGIC = "\u001f\u008b";

    /** In a terminal, curl makes header names bold. */
    private static final String COLOUR = "\\e\\[[\\d;]*+m";

    private static final String STATUS = "(?:" + COLOUR + ")?HTTP/\\d(?:\\.\\d)?[ \\t]++([1-9]\\d\\d)(?![^\\s\\e])";
    private static final Pattern STATUS_NEXT = Pattern.compile("\\s*+" + STATUS, CASE_INSENSITIVE);
    private static final Pattern STATUS_LATER = Pattern.compile("^" + STATUS, CASE_INSENSITIVE | MULTILINE);
    private static final Pattern LINE = Pattern.compile("([^\\r\\n]*+)(?:\\r{0,2}\\n|\\r|\\z)");
    private static final Pattern HEADER = Pattern.compile(" *+([A-Za-z_][\\w!#$%&'*+.^`|~-]*+) *+:(.*)", DOTALL);

    private static final Pattern CHUNK_SIZE = Pattern.compile("\\p{XDigit}{1,8}\\r?\\n.");

    private final byte[] bytes;

    /** The bytes, one to a character, so that a position holds for both. */
    private final String text;

    private int position;

    private SavedReply(byte[] bytes) {
        this.bytes = bytes;
        this.text = new String(bytes, ISO_8859_1);
        this.position = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
    }

    /** The final reply, or an {@link IllegalArgumentException} that says why there is none and quotes no input. */
    static Reply read(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(LIMIT_MIB << 20);
        if (bytes.length == LIMIT_MIB << 20 && in.read() != -1) {
            throw new IllegalArgumentException("The input is larger than the limit of " + LIMIT_MIB + " MiB");
        }
        return new SavedReply(bytes).finalReply();
    }

    private Reply finalReply() {
        Matcher statusLine = ahead(STATUS_NEXT);
        if (!statusLine.lookingAt()) {
            throw new IllegalArgumentException("Not an HTTP reply: "
                    + (text.isBlank() ? "the input is empty" : "it does not start with a line such as HTTP/1.1 429")
                    + ". Save it with curl -i -o FILE");
        }
        boolean redirected = false;
        while (true) {
            int status = Integer.parseInt(statusLine.group(1));
            position = statusLine.end();
            nextLine();
            Map<String, List<String>> headers = headers();

            // Tools other than curl keep the body of a redirect.
            boolean redirect = status / 100 == 3;
            statusLine = ahead(redirect ? STATUS_LATER : STATUS_NEXT);
            if (!(redirect ? statusLine.find() : isPreliminary(status, headers) && statusLine.lookingAt())) {
                Reply reply = withBody(status, headers);
                return redirected ? reply.afterRedirect() : reply;
            }
            redirected |= status >= 301 && status <= 303;
        }
    }

    /** An interim reply, a challenge to authenticate, or a proxy's empty answer to CONNECT. */
    private static boolean isPreliminary(int status, Map<String, List<String>> headers) {
        boolean empty = headers.getOrDefault("content-length", List.of("0")).contains("0");
        return status < 200 || status == 401 || status == 407 || (status == 200 && empty);
    }

    private Map<String, List<String>> headers() {
        Map<String, StringBuilder> values = new HashMap<>();
        StringBuilder value = null;
        int start = position;
        for (String line = nextLine(); !line.isBlank(); start = position, line = nextLine()) {
            Matcher header = HEADER.matcher(line);
            if (header.matches()) {
                value = values.computeIfAbsent(header.group(1).toLowerCase(Locale.ROOT), name -> new StringBuilder());
                value.append(value.isEmpty() ? "" : ", ").append(header.group(2).strip());
            } else if (value != null && line.startsWith(" ")) {
                value.append(' ').append(line.strip());
            } else if (line.startsWith("{") || line.startsWith("[")) {
                position = start; // A pasted reply can lose the empty line before its body.
                break;
            } else {
                long number = text.substring(0, start).lines().count() + 1;
                throw new IllegalArgumentException("Not an HTTP reply: line " + number
                        + " is not a header, and no empty line before it starts the body");
            }
        }
        Map<String, List<String>> headers = new HashMap<>();
        values.forEach(
                (name, joined) -> headers.put(name, List.of(joined.toString().strip())));
        return headers;
    }

    private Reply withBody(int status, Map<String, List<String>> headers) {
        if (status < 200) {
            throw new IllegalArgumentException("Not an HTTP reply: nothing follows the interim status " + status);
        }
        byte[] body = Arrays.copyOfRange(bytes, position, bytes.length);
        if (headers.containsKey("transfer-encoding") && ahead(CHUNK_SIZE).lookingAt()) {
            throw new IllegalArgumentException("The body is still in chunks. Save it with curl -i, without --raw");
        }
        // curl --compressed inflates the body and keeps the header, so only the body can tell.
        boolean encoded = headers.remove("content-encoding") != null;
        if (text.startsWith(GZIP_MAGIC, position)) {
            headers.put("content-encoding", List.of("gzip"));
        } else if (encoded && new String(body, 0, Math.min(body.length, 64), UTF_8).matches("(?s).*\uFFFD.{3,}")) {
            throw new IllegalArgumentException(
                    "The body is compressed, but not with gzip. Save it with curl -i --compressed");
        }
        return Reply.ofBytes(status, headers, body);
    }

    /** The next line, without colours and with tabs and no-break spaces as spaces; empty at the end of the input. */
    private String nextLine() {
        Matcher line = ahead(LINE);
        if (!line.lookingAt()) {
            return "";
        }
        position = line.end();
        return new String(bytes, line.start(), line.end(1) - line.start(), UTF_8)
                .replaceAll(COLOUR, "")
                .replaceAll("\\h", " ");
    }

    private Matcher ahead(Pattern pattern) {
        return pattern.matcher(text).region(position, text.length());
    }
}
