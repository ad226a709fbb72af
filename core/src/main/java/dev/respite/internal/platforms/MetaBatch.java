package dev.respite.internal.platforms;

import dev.respite.http.Call;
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
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Meta's batches. The reply is a 200 with an array that answers the {@linkplain MetaBatchRequests requests} in their
 * order, and each item counts as a call. Source: developers.facebook.com/docs/graph-api/batch-requests.
 */
final class MetaBatch implements Batching {
    /** Meta takes 50. */
    static final int MAX_ITEMS = 100;

    private static final Pattern USE_CASE_ERROR = Pattern.compile("\"code\"\\s*:\\s*800\\d\\d\\b");

    /** A POST with a {@code batch} parameter, or to the root. One to the root with an {@code id} is a link preview. */
    static boolean isBatch(Address address) {
        return !address.isRead()
                && ((address.segments().isEmpty() && address.field("id") == null)
                        || address.hasParameter("batch")
                        || MetaBatchRequests.field(address) != null);
    }

    @Override
    public int bodyLimit(Address request) {
        return isBatch(request) ? BODY_LIMIT : 0;
    }

    @Override
    public List<Call> calls(Address request) {
        return isBatch(request)
                ? MetaBatchRequests.of(request).stream()
                        .flatMap(Optional::stream)
                        .toList()
                : List.of();
    }

    @Override
    public List<Exchange> replies(Exchange batch) {
        if (batch.status() >= 300 || !isBatch(batch.address())) {
            return List.of();
        }
        List<Optional<Call>> requests = MetaBatchRequests.of(batch.address());
        List<Exchange> items = new ArrayList<>();
        try (JsonParser parser = JsonValues.parser(batch.reply(), BODY_LIMIT)) {
            boolean list = parser.nextToken() == JsonToken.START_ARRAY;
            for (int i = 0; list && i < MAX_ITEMS; i++) {
                if (parser.nextToken() == JsonToken.START_OBJECT) {
                    Call call = (i < requests.size() ? requests.get(i) : Optional.<Call>empty())
                            .map(item -> Batching.withAccount(item, header -> null, batch.call()))
                            .orElse(batch.call());
                    items.add(item(parser, call, batch));
                } else {
                    // An item is null if it timed out.
                    list = parser.currentToken() == JsonToken.VALUE_NULL;
                }
            }
        } catch (IOException | RuntimeException _) {
            // The items before the break still count.
        }
        return List.copyOf(items);
    }

    private static Exchange item(JsonParser parser, Call call, Exchange batch) {
        int status = 200;
        String body = "";
        Map<String, List<String>> headers = new HashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            JsonToken token = parser.nextToken();
            if (name.equals("code")) {
                status = parser.getValueAsInt(status);
            } else if (name.equals("body") && token == JsonToken.VALUE_STRING) {
                body = new String(
                        parser.getStringCharacters(),
                        parser.getStringOffset(),
                        Math.min(parser.getStringLength(), JsonValues.LIMIT));
            } else if (name.equals("headers") && token == JsonToken.START_ARRAY) {
                while (parser.nextToken() == JsonToken.START_OBJECT) {
                    Map<String, String> header = fields(parser);
                    headers.put(header.getOrDefault("name", ""), List.of(header.getOrDefault("value", "")));
                }
            }
            parser.skipChildren();
        }
        Exchange item = batch.item(call, Reply.of(status, headers, body));
        // An item often comes without headers. The batch's own usage then speaks for it, if that can be about it.
        String usage = batch.header(MetaUsage.USE_CASES);
        if (usage != null && item.header(MetaUsage.USE_CASES) == null && isAbout(item, usage)) {
            headers.put(MetaUsage.USE_CASES, List.of(usage));
            return batch.item(call, Reply.of(status, headers, body));
        }
        return item;
    }

    private static boolean isAbout(Exchange item, String usage) {
        return usage.contains('"' + String.valueOf(item.route().nameOf(MetaObjects.OBJECT)) + '"')
                || (item.status() >= 400
                        && USE_CASE_ERROR.matcher(item.reply().body()).find());
    }

    /** The scalar fields of the object that the parser has just entered. */
    static Map<String, String> fields(JsonParser parser) {
        Map<String, String> fields = new HashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            fields.put(name, parser.getValueAsString(""));
            parser.skipChildren();
        }
        return fields;
    }
}
