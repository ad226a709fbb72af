package dev.respite.platform;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.respite.http.Reply;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The values that one body holds at the {@link JsonPath}s. A broken body keeps what came before the break. */
final class Json {
    static final JsonFactory FACTORY = new JsonFactory();

    /** How much of a body is read, in bytes. */
    static final int LIMIT = 64 * 1024;

    private static final int MAX_VALUES = 256;

    private @Nullable Value last;
    private long clues;
    private int count;
    private boolean endsInNumber;
    private boolean opened;
    private boolean cutShort;

    /** One scalar, linked to the one found before it. */
    record Value(
            String path, String text, long clues, @Nullable Value previous) {}

    private Json() {}

    /**
     * Reads a body.
     *
     * @param firstField if given, the body is left alone unless it is an object that opens with this field
     */
    static Json read(Reply reply, JsonPath root, @Nullable String firstField) {
        Json json = new Json();
        try {
            json.fill(reply, root, firstField);
        } catch (JsonEOFException e) {
            json.cutShort = json.opened;
            // A body cut in the middle of 463 must not read as 4.
            if (json.endsInNumber && e.getTokenBeingDecoded() == null && json.last != null) {
                json.last = json.last.previous;
            }
        } catch (IOException | RuntimeException e) {
            // HTML, a broken stream or a client's closed body: the status and headers still count.
            json.cutShort = json.opened || !(e instanceof JsonParseException);
        }
        return json;
    }

    private void fill(Reply reply, JsonPath root, @Nullable String firstField) throws IOException {
        if (firstField == null && reply.isText() && reply.body().length() <= LIMIT) {
            try (ReusedParser reused = ReusedParser.over(reply.body())) {
                value(reused.parser, reused.parser.nextToken(), root);
            }
            return;
        }
        try (JsonParser parser = parser(reply, LIMIT)) {
            JsonToken first = parser.nextToken();
            if (firstField == null) {
                value(parser, first, root);
            } else if (first == JsonToken.START_OBJECT && firstField.equals(parser.nextFieldName())) {
                opened = true;
                fields(parser, firstField, root);
            }
        }
    }

    /** Whether the start of a body proves that it is no object with this first field. */
    static boolean opensOtherwise(Reply.Body start, String firstField) {
        try (JsonParser parser = FACTORY.createParser(start.open())) {
            JsonToken first = parser.nextToken();
            return first != null && (first != JsonToken.START_OBJECT || !firstField.equals(parser.nextFieldName()));
        } catch (IOException cutShortOrNoJson) {
            return false;
        }
    }

    static JsonParser parser(Reply reply, int limit) throws IOException {
        if (!reply.isText()) {
            return FACTORY.createParser(reply.open(limit));
        }
        String text = reply.body();
        return FACTORY.createParser(text.substring(0, Math.min(text.length(), limit)));
    }

    @Nullable
    Value last() {
        return last;
    }

    /** Whether it broke off, so that a value that would change the verdict may be missing. */
    boolean isCutShort() {
        return cutShort;
    }

    /** The {@link Clues} of all its values. */
    long clues() {
        return clues;
    }

    private void fields(JsonParser parser, @Nullable String first, JsonPath parent) throws IOException {
        for (String name = first; name != null; name = parser.nextFieldName()) {
            endsInNumber = false;
            JsonPath path = parent.child(name);
            JsonToken token = parser.nextToken();
            if (path == null) {
                parser.skipChildren();
            } else {
                value(parser, token, path);
            }
        }
        endsInNumber = false;
    }

    private void value(JsonParser parser, JsonToken token, JsonPath path) throws IOException {
        if (token == JsonToken.START_OBJECT) {
            opened = true;
            fields(parser, parser.nextFieldName(), path);
        } else if (token == JsonToken.START_ARRAY) {
            for (JsonToken item = parser.nextToken(); item != JsonToken.END_ARRAY; item = parser.nextToken()) {
                value(parser, item, path);
            }
        } else if (path.wanted() != 0 && token != JsonToken.VALUE_NULL) {
            scalar(parser, token, path);
        }
    }

    private void scalar(JsonParser parser, JsonToken token, JsonPath path) throws IOException {
        char[] text = parser.getTextCharacters();
        int from = parser.getTextOffset();
        long found = Clues.in(path.dotted(), text, from, from + parser.getTextLength());
        boolean kept = (found & path.wanted()) != 0 && count++ < MAX_VALUES;
        if (kept) {
            last = new Value(path.dotted(), parser.getText().strip(), found, last);
            clues |= found;
        }
        endsInNumber = kept && token.isNumeric();
    }
}
