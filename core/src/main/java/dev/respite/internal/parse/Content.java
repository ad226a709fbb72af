package dev.respite.internal.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** A request's body, or the start of a long one. Nothing is parsed until a field is asked for. Immutable. */
public final class Content {
    public static final Content NONE = new Content(null, new byte[0], 0);

    private static final Pattern BOUNDARY = Pattern.compile("(?i)boundary\\s*=\\s*(?:\"([^\"]+)\"|([^;\\s]+))");
    private static final Pattern PART_NAME = Pattern.compile("(?i);\\s*name\\s*=\\s*\"?([^\";\\r\\n]*)");

    private final String type;
    private final byte[] bytes;
    private final boolean whole;

    /** Keeps a copy of at most {@code limit} bytes. */
    public Content(@Nullable String type, byte[] body, int limit) {
        this.type = type == null ? "" : type.strip();
        this.bytes = Arrays.copyOf(body, Math.min(body.length, limit));
        this.whole = body.length < limit || body.length == 0;
    }

    /** The {@code Content-Type}, or an empty string. */
    public String type() {
        return type;
    }

    public boolean isEmpty() {
        return bytes.length == 0;
    }

    /** False if the body may go on past what was kept. */
    public boolean isWhole() {
        return whole;
    }

    public String text() {
        return new String(bytes, UTF_8);
    }

    /** The first value of a form or multipart field, or the first at a dotted path in JSON. */
    public @Nullable String field(String name) {
        if (!isJson()) {
            return formField(name);
        }
        List<String> values = jsonValues(name, 1);
        return values.isEmpty() ? null : values.get(0);
    }

    /** The first value of a form or multipart field. */
    public @Nullable String formField(String name) {
        if (isEmpty() || isJson()) {
            return null;
        }
        String lowerType = type.toLowerCase(Locale.ROOT);
        if (lowerType.startsWith("multipart/form-data")) {
            return part(name);
        }
        if (!lowerType.isEmpty() && !lowerType.startsWith("application/x-www-form-urlencoded")) {
            return null;
        }
        String form = text();
        // The last field of a body that was cut may have lost its end.
        return Uris.parameter(whole ? form : form.substring(0, form.lastIndexOf('&') + 1), name);
    }

    /** The first scalars at a dotted path in a JSON body. Arrays are searched without an index. */
    public List<String> jsonValues(String path, int most) {
        List<String> values = new ArrayList<>();
        try (JsonParser parser = Json.parser(bytes)) {
            parser.nextToken();
            collect(parser, List.of(path.split("\\.", -1)), values, most);
        } catch (JacksonException brokenOrCut) {
            // The values before the break still count.
        }
        return values;
    }

    private void collect(JsonParser parser, List<String> path, List<String> values, int most) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_ARRAY) {
            while (values.size() < most && parser.nextToken() != JsonToken.END_ARRAY) {
                collect(parser, path, values, most);
            }
        } else if (token == JsonToken.START_OBJECT && !path.isEmpty()) {
            while (values.size() < most && parser.nextToken() == JsonToken.PROPERTY_NAME) {
                boolean wanted = path.get(0).equals(parser.currentName());
                parser.nextToken();
                if (wanted) {
                    collect(parser, path.subList(1, path.size()), values, most);
                } else {
                    parser.skipChildren();
                }
            }
        } else if (token != null && token.isScalarValue() && token != JsonToken.VALUE_NULL && path.isEmpty()) {
            String value = parser.getString();
            // A number that reaches the end of the bytes may have lost digits.
            if (!token.isNumeric() || parser.currentLocation().getByteOffset() < bytes.length) {
                values.add(value);
            }
        } else {
            parser.skipChildren();
        }
    }

    /** Judged by the first character, since clients often send JSON under another type or none. */
    private boolean isJson() {
        for (byte each : bytes) {
            if (!Character.isWhitespace(each)) {
                return each == '{' || each == '[';
            }
        }
        return false;
    }

    /** The boundary that a multipart {@code Content-Type} names. */
    static @Nullable String boundaryOf(String type) {
        Matcher boundary = BOUNDARY.matcher(type);
        return !boundary.find() ? null : boundary.group(1) != null ? boundary.group(1) : boundary.group(2);
    }

    /** RFC 7578: each part follows a boundary line, and has headers, an empty line and its value. */
    private @Nullable String part(String name) {
        String boundary = boundaryOf(type);
        if (boundary == null) {
            return null;
        }
        String delimiter = "\r\n--" + boundary;
        String body = "\r\n" + new String(bytes, ISO_8859_1);
        int start = body.indexOf(delimiter);
        while (start >= 0) {
            int end = body.indexOf(delimiter, start + 1);
            int blankLine = body.indexOf("\r\n\r\n", start);
            if (blankLine < 0 || blankLine + 4 > end) {
                return null;
            }
            Matcher partName = PART_NAME.matcher(body).region(start, blankLine);
            if (partName.find() && partName.group(1).equals(name)) {
                return new String(body.substring(blankLine + 4, end).getBytes(ISO_8859_1), UTF_8);
            }
            start = end;
        }
        return null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Content that && type.equals(that.type) && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
