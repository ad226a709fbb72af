package dev.respite.internal.steps;

import dev.respite.internal.parse.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * How far a job has come. Its text is a JSON array of the steps' results, which ends in {@code null} while a step's
 * outcome is not known: {@code ["1001","1002",null]}.
 *
 * @param unknown whether the step after these has left, and its outcome is not known
 */
record Progress(List<String> results, boolean unknown) {
    /** Damaged text is an error, since to take it for a new job would repeat the steps. */
    static Progress parse(@Nullable String text) {
        if (text == null || text.isBlank()) {
            return new Progress(List.of(), false);
        }
        try (JsonParser json = Json.parser(text)) {
            List<String> results = new ArrayList<>();
            boolean isArray = json.nextToken() == JsonToken.START_ARRAY;
            while (json.nextToken() == JsonToken.VALUE_STRING) {
                results.add(json.getString());
            }
            boolean unknown = json.currentToken() == JsonToken.VALUE_NULL;
            JsonToken end = unknown ? json.nextToken() : json.currentToken();
            if (!isArray || end != JsonToken.END_ARRAY || json.nextToken() != null) {
                throw damaged();
            }
            return new Progress(List.copyOf(results), unknown);
        } catch (JacksonException e) {
            throw damaged();
        }
    }

    private static IllegalArgumentException damaged() {
        return new IllegalArgumentException("A job's progress must be the text that its last run saved, or null");
    }

    Progress withUnknown(boolean isUnknown) {
        return new Progress(results, isUnknown);
    }

    Progress plus(String result) {
        List<String> more = new ArrayList<>(results);
        more.add(result);
        return new Progress(List.copyOf(more), false);
    }

    String toText() {
        StringJoiner array = new StringJoiner(",", "[", "]");
        for (String result : results) {
            array.add(Json.quote(result));
        }
        return (unknown ? array.add("null") : array).toString();
    }
}
