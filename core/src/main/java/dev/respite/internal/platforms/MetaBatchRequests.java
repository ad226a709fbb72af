package dev.respite.internal.platforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.http.Call;
import dev.respite.internal.parse.Json;
import dev.respite.internal.rules.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** The requests in a Meta batch: a JSON array of {@code {method, relative_url, body}}, in a field or in a JSON body. */
final class MetaBatchRequests {
    private MetaBatchRequests() {}

    /** The items in their order, with a gap for one that is malformed, so that each reply finds its request. */
    static List<Optional<Call>> of(Address batch) {
        List<Optional<Call>> items = new ArrayList<>();
        String field = field(batch);
        try (JsonParser parser = Json.parser(field == null ? batch.content().text() : field)) {
            boolean list = field == null ? findBatch(parser) : parser.nextToken() == JsonToken.START_ARRAY;
            while (list && items.size() < MetaBatch.MAX_ITEMS && parser.nextToken() == JsonToken.START_OBJECT) {
                items.add(callOf(MetaBatch.fields(parser), batch));
            }
        } catch (RuntimeException _) {
            // The items before the break still count.
        }
        return items;
    }

    /** The array as the text of a parameter or field, if it comes so. */
    static @Nullable String field(Address request) {
        String batch = request.field("batch");
        batch = batch == null ? request.field("asyncbatch") : batch;
        return batch != null && batch.startsWith("[") ? batch : null;
    }

    private static boolean findBatch(JsonParser parser) {
        boolean object = parser.nextToken() == JsonToken.START_OBJECT;
        while (object && parser.nextToken() == JsonToken.PROPERTY_NAME) {
            boolean found = parser.currentName().equals("batch");
            if (parser.nextToken() == JsonToken.START_ARRAY && found) {
                return true;
            }
            parser.skipChildren();
        }
        return false;
    }

    private static Optional<Call> callOf(Map<String, String> item, Address batch) {
        String path = item.getOrDefault("relative_url", "").strip();
        String origin = batch.host().isEmpty() ? "" : "https://" + batch.host();
        try {
            Call call = Call.of(item.getOrDefault("method", "GET"), origin + (path.startsWith("/") ? "" : "/") + path);
            return path.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                            call.content(null, item.getOrDefault("body", "").getBytes(UTF_8)));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }
}
