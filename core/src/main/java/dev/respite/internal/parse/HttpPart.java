package dev.respite.internal.parse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP message inside a {@code multipart/mixed} body, as in Google's batches. It holds tokens, so it is never printed.
 *
 * @param id the part's {@code Content-ID} without its angle brackets, or an empty string
 * @param startLine the words of the request line or status line
 * @param headers the message's own, by lower-case name
 */
public record HttpPart(String id, List<String> startLine, Map<String, List<String>> headers, String body) {
    private static final String MIXED = "multipart/mixed";
    private static final Pattern BLANK_LINE = Pattern.compile("\r?\n\r?\n");
    private static final Pattern SPACES = Pattern.compile(" +");

    /** Google takes 1,000. */
    private static final int MAX_PARTS = 1000;

    public static boolean isMultipart(@Nullable String contentType) {
        return contentType != null && contentType.strip().regionMatches(true, 0, MIXED, 0, MIXED.length());
    }

    /** The whole parts of a body that may be cut short. The text is asked for only if the type is right. */
    public static List<HttpPart> allIn(@Nullable String contentType, Supplier<String> body) {
        String boundary = contentType != null && isMultipart(contentType) ? Content.boundaryOf(contentType) : null;
        if (boundary == null) {
            return List.of();
        }
        String delimiter = "\n--" + boundary;
        String text = '\n' + body.get();
        List<HttpPart> parts = new ArrayList<>();
        int start = text.indexOf(delimiter);
        while (start >= 0 && parts.size() < MAX_PARTS) {
            int end = text.indexOf(delimiter, start + delimiter.length());
            if (end >= 0) {
                parts.add(parse(text.substring(start + delimiter.length(), end + 1)));
            }
            start = end;
        }
        return List.copyOf(parts);
    }

    /** A part is its own headers, an empty line, the message's start line and headers, an empty line and the body. */
    private static HttpPart parse(String part) {
        String[] sections = BLANK_LINE.split(part, 3);
        List<String> ids = headersIn(sections[0].lines().toList()).getOrDefault("content-id", List.of(""));
        List<String> head = sections.length > 1 ? sections[1].strip().lines().toList() : List.of();
        return new HttpPart(
                ids.get(0).replace("<", "").replace(">", ""),
                head.isEmpty() ? List.of() : List.of(SPACES.split(head.get(0))),
                headersIn(head.stream().skip(1).toList()),
                sections.length > 2 ? sections[2].strip() : "");
    }

    private static Map<String, List<String>> headersIn(List<String> lines) {
        Map<String, List<String>> headers = new HashMap<>();
        for (String line : lines) {
            int colon = line.indexOf(':');
            if (colon > 0) {
                headers.computeIfAbsent(
                                line.substring(0, colon).strip().toLowerCase(Locale.ROOT), name -> new ArrayList<>())
                        .add(line.substring(colon + 1).strip());
            }
        }
        return headers;
    }

    /** A word of the start line, or an empty string. */
    public String word(int index) {
        return index < startLine.size() ? startLine.get(index) : "";
    }

    public @Nullable String header(String name) {
        List<String> values = headers.get(name.toLowerCase(Locale.ROOT));
        return values == null ? null : values.get(0);
    }

    @Override
    public String toString() {
        return "HttpPart";
    }
}
