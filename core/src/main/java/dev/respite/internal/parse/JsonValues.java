package dev.respite.internal.parse;

import dev.respite.http.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/** The values that one body holds at the {@link JsonPaths}. A broken body keeps what came before the break. */
public final class JsonValues {
    /** How much of a body is read, in bytes. */
    public static final int LIMIT = 64 * 1024;

    private final Map<String, List<String>> byPath = new HashMap<>();

    /** The values that the last token read was added to, if that token was a number. */
    private @Nullable List<String> endingInNumber;

    private boolean opened;
    private boolean cutShort;
    private boolean broken;

    private JsonValues() {}

    /**
     * Reads a body.
     *
     * @param firstField if given, the body is left alone unless it is an object that opens with this field
     */
    public static JsonValues read(Reply reply, JsonPaths root, @Nullable String firstField) {
        JsonValues json = new JsonValues();
        try {
            json.fill(reply, root, firstField);
        } catch (UnexpectedEndOfInputException e) {
            json.cutShort = json.opened;
            json.broken = json.endsEarly(e, firstField);
            // A body cut in the middle of 463 must not read as 4.
            if (json.endingInNumber != null && e.getTokenBeingDecoded() == null) {
                json.endingInNumber.removeLast();
            }
        } catch (IOException | RuntimeException e) {
            // HTML, a broken stream or a client's closed body: the status and headers still count.
            json.cutShort = json.opened || !(e instanceof StreamReadException);
            json.broken = e instanceof IOException
                    || e instanceof JacksonIOException
                    || (e instanceof JacksonException syntax && json.endsEarly(syntax, firstField));
        }
        return json;
    }

    /** A body that is read for its first field is an error, however long. Any other may just have met the limit. */
    private boolean endsEarly(JacksonException fault, @Nullable String firstField) {
        TokenStreamLocation end = fault.getLocation();
        return opened
                && (firstField != null
                        || (end != null && Math.max(end.getByteOffset(), end.getCharOffset()) < LIMIT - 1));
    }

    private void fill(Reply reply, JsonPaths root, @Nullable String firstField) throws IOException {
        if (firstField != null && !reply.isText() && plainlyOpensOtherwise(() -> reply.open(LIMIT), firstField)) {
            return;
        }
        try (JsonParser parser = parser(reply, LIMIT)) {
            JsonToken first = parser.nextToken();
            if (firstField == null) {
                value(parser, first, root);
            } else if (first == JsonToken.START_OBJECT) {
                opened = true;
                if (firstField.equals(parser.nextName())) {
                    fields(parser, firstField, root);
                }
            }
        }
    }

    /** Whether the start of a body proves that it is no object with this first field. */
    public static boolean opensOtherwise(Reply.Body start, String firstField) {
        try {
            if (plainlyOpensOtherwise(start, firstField)) {
                return true;
            }
            try (JsonParser parser = Json.parser(start.open())) {
                JsonToken first = parser.nextToken();
                return first != null && (first != JsonToken.START_OBJECT || !firstField.equals(parser.nextName()));
            }
        } catch (IOException | JacksonException cutShortOrNoJson) {
            return false;
        }
    }

    /** Nearly every success shows it in three bytes, such as <code>{"d</code>, which spares it a parser and its buffers. */
    private static boolean plainlyOpensOtherwise(Reply.Body body, String firstField) throws IOException {
        try (InputStream bytes = body.open()) {
            byte[] start = bytes.readNBytes(3);
            return start.length == 3
                    && start[0] == '{'
                    && start[1] == '"'
                    && start[2] != firstField.charAt(0)
                    && start[2] != '\\';
        }
    }

    public static JsonParser parser(Reply reply, int limit) throws IOException {
        if (!reply.isText()) {
            return Json.parser(reply.open(limit));
        }
        String text = reply.body();
        return Json.parser(text.substring(0, Math.min(text.length(), limit)));
    }

    /** The values at a dotted path, in the order of the body. */
    public List<String> at(String path) {
        return byPath.getOrDefault(path, List.of());
    }

    /** Whether it broke off, so that a value that would change the verdict may be missing. */
    public boolean isCutShort() {
        return cutShort;
    }

    /** As {@link #isCutShort()}, but false for an ordinary body that is merely longer than {@link #LIMIT}. */
    public boolean isBroken() {
        return broken;
    }

    private void fields(JsonParser parser, @Nullable String first, JsonPaths parent) {
        for (String name = first; name != null; name = parser.nextName()) {
            endingInNumber = null;
            JsonPaths path = parent.child(name);
            JsonToken token = parser.nextToken();
            if (path == null) {
                parser.skipChildren();
            } else {
                value(parser, token, path);
            }
        }
        endingInNumber = null;
    }

    private void value(JsonParser parser, JsonToken token, JsonPaths path) {
        if (token == JsonToken.START_OBJECT) {
            opened = true;
            fields(parser, parser.nextName(), path);
        } else if (token == JsonToken.START_ARRAY) {
            for (JsonToken item = parser.nextToken(); item != JsonToken.END_ARRAY; item = parser.nextToken()) {
                value(parser, item, path);
            }
        } else if (token != JsonToken.VALUE_NULL) {
            scalar(parser, token, path);
        }
    }

    private void scalar(JsonParser parser, JsonToken token, JsonPaths path) {
        String dotted = path.dotted();
        if (dotted != null) {
            String text = parser.getString().strip();
            List<String> values = byPath.computeIfAbsent(dotted, absent -> new ArrayList<>());
            values.add(text);
            endingInNumber = token.isNumeric() ? values : null;
        }
    }
}
