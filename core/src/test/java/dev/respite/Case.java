package dev.respite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/**
 * One line of {@code cases.jsonl}. The replies are rebuilt from documentation and public reports with made-up ids, and
 * the expectations are model-labelled.
 */
public record Case(JsonNode json) {
    private static final List<Case> ALL = load();

    public static List<Case> all() {
        return ALL;
    }

    private static List<Case> load() {
        try (InputStream in = Case.class.getResourceAsStream("/cases.jsonl")) {
            return new ObjectMapper()
                            .readerFor(JsonNode.class)
                            .<JsonNode>readValues(new String(in.readAllBytes(), UTF_8))
                            .readAll()
                            .stream()
                            .map(Case::new)
                            .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Call call(String account, String request) {
        String[] parts = request.split(" ", 2);
        return Call.of(parts[0], parts[1]).account(account);
    }

    public Call call() {
        return call("same", json.get("request").asString());
    }

    public Platform platform() {
        return Platforms.named(json.get("platform").asString());
    }

    public Instant now() {
        return Instant.parse(json.get("now").asString());
    }

    public int status() {
        return json.get("status").asInt();
    }

    public String body() {
        return json.get("body").asString();
    }

    public Map<String, List<String>> headers() {
        Map<String, List<String>> headers = new LinkedHashMap<>();
        for (JsonNode header : json.get("headers")) {
            headers.computeIfAbsent(header.get(0).asString(), name -> new ArrayList<>())
                    .add(header.get(1).asString());
        }
        return headers;
    }

    public Reply reply() {
        return Reply.of(status(), headers(), body());
    }

    public JsonNode expect() {
        return json.get("expect");
    }

    /** Whether the reply shows a limit. A case leaves {@code wait_s} out where any time is right. */
    boolean showsLimit() {
        return expect().has("wait_s") || !calls("blocks").isEmpty();
    }

    List<Call> calls(String expectation) {
        List<Call> calls = new ArrayList<>();
        expect().path(expectation)
                .forEach(pair ->
                        calls.add(call(pair.get(0).asString(), pair.get(1).asString())));
        return calls;
    }

    @Override
    public String toString() {
        return json.get("id").asString();
    }
}
