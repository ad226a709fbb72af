package dev.respite.internal.parse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.respite.http.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that one body holds at the {@link JsonPaths}. A broken body keeps what came before the break. */
public final class JsonValues {
    public static final JsonFactory FACTORY = new JsonFactory();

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
        } catch (JsonEOFException e) {
            json.cutShort = json.opened;
            json.broken = json.endsEarly(e, firstField);
            // A body cut in the middle of 463 must not read as 4.
            if (json.endingInNumber != null && e.getTokenBeingDecoded() == null) {
                json.endingInNumber.remove(json.endingInNumber.size() - 1);
            }
        } catch (IOException | RuntimeException e) {
            // HTML, a broken stream or a client's closed body: the status and headers still count.
            json.cutShort = json.opened || !(e instanceof JsonParseException);
            json.broken = e instanceof JsonProcessingException syntax
                    ? json.endsEarly(syntax, firstField)
                    : e instanceof IOException;
        }
        return json;
    }

    /** A body that is read for its first field is an error, however long. Any other may just have met the limit. */
    private boolean endsEarly(JsonProcessingException fault, @Nullable String firstField) {
        JsonLocation end = fault.getLocation();
        return opened
                && (firstField != null
                        || (end != null && Math.max(end.getByteOffset(), end.getCharOffset()) < LIMIT - 1));
    }

    private void fill(Reply reply, JsonPaths root, @Nullable String firstField) throws IOException {
        try (JsonParser parser = parser(reply, LIMIT)) {
            JsonToken first = parser.nextToken();
            if (firstField == null) {
                value(parser, first, root);
            } else if (first == JsonToken.START_OBJECT) {
                opened = true;
                if (firstField.equals(parser.nextFieldName())) {
                    fields(parser, firstField, root);
                }
            }
        }
    }

    /** Whether the start of a body proves that it is no object with this first field. */
    public static boolean opensOtherwise(Reply.Body start, String firstField) {
        try (JsonParser parser = FACTORY.createParser(start.open())) {
            JsonToken first = parser.nextToken();
            return first != null && (first != JsonToken.START_OBJECT || !firstField.equals(parser.nextFieldName()));
        } catch (IOException cutShortOrNoJson) {
            return false;
        }
    }

    public static JsonParser parser(Reply reply, int limit) throws IOException {
        if (!reply.isText()) {
            return FACTORY.createParser(reply.open(limit));
        }
        String text = reply.body();
        return FACTORY.createParser(text.substring(0, Math.min(text.length(), limit)));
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

    private void fields(JsonParser parser, @Nullable String first, JsonPaths parent) throws IOException {
        for (String name = first; name != null; name = parser.nextFieldName()) {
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

    private void value(JsonParser parser, JsonToken token, JsonPaths path) throws IOException {
        if (token == JsonToken.START_OBJECT) {
            opened = true;
            fields(parser, parser.nextFieldName(), path);
        } else if (token == JsonToken.START_ARRAY) {
            for (JsonToken item = parser.nextToken(); item != JsonToken.END_ARRAY; item = parser.nextToken()) {
                value(parser, item, path);
            }
        } else if (token != JsonToken.VALUE_NULL) {
            scalar(parser, token, path);
        }
    }

    private void scalar(JsonParser parser, JsonToken token, JsonPaths path) throws IOException {
        String dotted = path.dotted();
        if (dotted != null) {
            String text = parser.getText().strip();
            List<String> values = byPath.computeIfAbsent(dotted, absent -> new ArrayList<>());
            values.add(text);
            endingInNumber = token.isNumeric() ? values : null;
        }
    }
}
