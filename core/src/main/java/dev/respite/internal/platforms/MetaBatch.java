package dev.respite.internal.platforms;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.respite.http.Reply;
import dev.respite.internal.parse.JsonValues;
import dev.respite.internal.rules.Address;
import dev.respite.internal.rules.Batching;
import dev.respite.internal.rules.Exchange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The replies inside a batch's 200. Source: developers.facebook.com/docs/graph-api/batch-requests. */
final class MetaBatch implements Batching {
    /** How much of a batch is read, in bytes. */
    private static final int LIMIT = 8 * 1024 * 1024;

    /** Meta takes 50. */
    private static final int MAX_ITEMS = 100;

    @Override
    public int bodyLimit(Address request) {
        return isBatch(request) ? LIMIT : 0;
    }

    @Override
    public List<Exchange> replies(Exchange batch) {
        return batch.status() < 300 && isBatch(batch.address())
                ? items(batch.reply()).stream()
                        .map(item -> batch.item(batch.call(), item))
                        .toList()
                : List.of();
    }

    /** A batch is a POST to the root, or one with a {@code batch} parameter. */
    static boolean isBatch(Address address) {
        return !address.isRead() && (address.segments().isEmpty() || address.hasParameter("batch"));
    }

    private static List<Reply> items(Reply batch) {
        List<Reply> items = new ArrayList<>();
        try (JsonParser parser = JsonValues.parser(batch, LIMIT)) {
            boolean list = parser.nextToken() == JsonToken.START_ARRAY;
            while (list && items.size() < MAX_ITEMS && parser.nextToken() != JsonToken.END_ARRAY) {
                // An item is null if it timed out.
                if (parser.currentToken() == JsonToken.START_OBJECT) {
                    items.add(item(parser, batch.headers().get(MetaUsage.USE_CASES)));
                } else {
                    list = parser.currentToken() == JsonToken.VALUE_NULL;
                }
            }
        } catch (IOException | RuntimeException ignored) {
            // The items before the break still count.
        }
        return items;
    }

    /** An item often comes without headers. The usage header of the whole batch then speaks for it. */
    private static Reply item(JsonParser parser, @Nullable String batchUsage) throws IOException {
        int status = 200;
        String body = "";
        Map<String, List<String>> headers = new HashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            if (name.equals("code")) {
                status = parser.getValueAsInt(status);
            } else if (name.equals("body") && token == JsonToken.VALUE_STRING) {
                body = new String(
                        parser.getTextCharacters(),
                        parser.getTextOffset(),
                        Math.min(parser.getTextLength(), JsonValues.LIMIT));
            } else if (name.equals("headers") && token == JsonToken.START_ARRAY) {
                while (parser.nextToken() == JsonToken.START_OBJECT) {
                    header(parser, headers);
                }
            }
            parser.skipChildren();
        }
        if (batchUsage != null && headers.keySet().stream().noneMatch(MetaUsage.USE_CASES::equalsIgnoreCase)) {
            headers.put(MetaUsage.USE_CASES, List.of(batchUsage));
        }
        return Reply.of(status, headers, body);
    }

    private static void header(JsonParser parser, Map<String, List<String>> headers) throws IOException {
        Map<String, String> fields = new HashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            fields.put(name, parser.getValueAsString(""));
            parser.skipChildren();
        }
        headers.put(fields.getOrDefault("name", ""), List.of(fields.getOrDefault("value", "")));
    }
}
