package dev.respite.realservers;

import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The requests that the tests send to a server, as an app would write them: nothing in them is for Respite. */
record Xrpc(URI server) {
    static final String PASSWORD = "only for this test";

    private static final String POST =
            "{\"$type\":\"app.bsky.feed.post\",\"text\":\"Hello\",\"createdAt\":\"2026-03-10T15:00:00Z\"}";

    record Session(String did, String accessToken, String refreshToken) {
        static Session of(String json) {
            return new Session(field(json, "did"), field(json, "accessJwt"), field(json, "refreshJwt"));
        }
    }

    private static String field(String json, String name) {
        Matcher field = Pattern.compile('"' + name + "\":\"([^\"]+)\"").matcher(json);
        if (!field.find()) {
            throw new IllegalStateException("No " + name + " in " + json);
        }
        return field.group(1);
    }

    HttpRequest createAccount(String handle) {
        String body = "{\"handle\":\"%s\",\"email\":\"%s@example.com\",\"password\":\"%s\"}"
                .formatted(handle, handle, PASSWORD);
        return json(method("com.atproto.server.createAccount"), body);
    }

    HttpRequest login(String handle, String password) {
        String body = "{\"identifier\":\"%s\",\"password\":\"%s\"}".formatted(handle, password);
        return json(method("com.atproto.server.createSession"), body);
    }

    HttpRequest refresh(Session session) {
        return method("com.atproto.server.refreshSession", session.refreshToken())
                .POST(BodyPublishers.noBody())
                .build();
    }

    HttpRequest createPost(Session session) {
        String body =
                "{\"repo\":\"%s\",\"collection\":\"app.bsky.feed.post\",\"record\":%s}".formatted(session.did(), POST);
        return json(method("com.atproto.repo.createRecord", session.accessToken()), body);
    }

    HttpRequest createPosts(Session session, int posts) {
        return batch(
                session,
                Stream.generate(() -> write("create", "app.bsky.feed.post", "\"value\":" + POST))
                        .limit(posts));
    }

    /** Creates notes, then updates and deletes each of them: 6 points a note. */
    HttpRequest createUpdateAndDelete(Session session, int notes) {
        return batch(session, Stream.generate(UUID::randomUUID).limit(notes).flatMap(id -> {
            String key = "\"rkey\":\"" + id + "\"";
            return Stream.of(
                    write("create", "com.example.note", key + ",\"value\":{\"draft\":true}"),
                    write("update", "com.example.note", key + ",\"value\":{\"draft\":false}"),
                    write("delete", "com.example.note", key));
        }));
    }

    private static String write(String action, String collection, String rest) {
        return "{\"$type\":\"com.atproto.repo.applyWrites#%s\",\"collection\":\"%s\",%s}"
                .formatted(action, collection, rest);
    }

    private HttpRequest batch(Session session, Stream<String> writes) {
        return json(
                method("com.atproto.repo.applyWrites", session.accessToken()),
                "{\"repo\":\"%s\",\"writes\":[%s]}".formatted(session.did(), writes.collect(joining(","))));
    }

    HttpRequest uploadBlob(Session session) {
        return method("com.atproto.repo.uploadBlob", session.accessToken())
                .header("Content-Type", "text/plain")
                .POST(BodyPublishers.ofString(UUID.randomUUID().toString()))
                .build();
    }

    HttpRequest describeServer() {
        return method("com.atproto.server.describeServer").build();
    }

    HttpRequest downloadRepo(Session session) {
        return method("com.atproto.sync.getRepo?did=" + session.did()).build();
    }

    HttpRequest health() {
        return method("_health").build();
    }

    HttpRequest robots() {
        return HttpRequest.newBuilder(server.resolve("/robots.txt")).build();
    }

    private HttpRequest.Builder method(String name) {
        return HttpRequest.newBuilder(server.resolve("/xrpc/" + name)).timeout(Duration.ofMinutes(2));
    }

    private HttpRequest.Builder method(String name, String token) {
        return method(name).header("Authorization", "Bearer " + token);
    }

    private static HttpRequest json(HttpRequest.Builder request, String body) {
        return request.header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(body))
                .build();
    }
}
