package dev.respite.benchmarks.cost;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.rules.Rulebook;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/**
 * From an error reply to its verdict, headers and rules included, beside only parsing its body into a tree. A platform's
 * replies are all those of its test cases that are errors with a JSON body, in turn.
 */
@State(Scope.Thread)
public class ErrorReply {
    @Param({"x", "meta", "linkedin", "tiktok", "youtube", "bluesky", "pinterest", "meta-32-kb"})
    public String replies = "";

    private final ObjectMapper mapper = new ObjectMapper();
    private Sample[] samples = {};
    private int next;

    /** A reply, with its body as the bytes that a guarded client passes on. */
    private static final class Sample {
        final Platform platform;
        final Call call;
        final Instant now;
        final byte[] bytes;
        final Reply reply;

        Sample(Platform platform, Call call, Instant now, int status, Map<String, List<String>> headers, String body) {
            this.platform = platform;
            this.call = call;
            this.now = now;
            bytes = body.getBytes(UTF_8);
            reply = Reply.ofBytes(status, headers, bytes);
        }
    }

    @Setup
    public void choose() throws IOException {
        samples = replies.equals("meta-32-kb") ? new Sample[] {large()} : cases(replies);
    }

    @Benchmark
    public Object respite() {
        Sample sample = next();
        return Rulebook.stateless(sample.platform).read(sample.call, sample.reply, sample.now.toEpochMilli());
    }

    @Benchmark
    public Object jackson() {
        return mapper.readTree(next().bytes);
    }

    private Sample next() {
        next = next + 1 == samples.length ? 0 : next + 1;
        return samples[next];
    }

    private static Sample large() {
        String body = "{\"error\":{\"error_data\":[" + "{\"blame_field\":\"targeting\",\"index\":12345},".repeat(750)
                + "{}],\"code\":17}}";
        Call call = Call.of("POST", "https://graph.facebook.com/v21.0/100000000000001/feed");
        return new Sample(Platforms.META, call, Instant.now(), 400, Map.of(), body);
    }

    private Sample[] cases(String platform) throws IOException {
        List<JsonNode> all = mapper.readerFor(JsonNode.class)
                .<JsonNode>readValues(ErrorReply.class.getResourceAsStream("/cases.jsonl"))
                .readAll();
        return all.stream()
                .filter(each -> each.path("platform").asString().equals(platform))
                .filter(each -> each.path("status").asInt() >= 400
                        && isObject(each.path("body").asString()))
                .map(ErrorReply::sample)
                .toArray(Sample[]::new);
    }

    private boolean isObject(String body) {
        try {
            return mapper.readTree(body).isObject();
        } catch (JacksonException e) {
            return false;
        }
    }

    private static Sample sample(JsonNode source) {
        Map<String, List<String>> headers = new HashMap<>();
        for (JsonNode pair : source.path("headers")) {
            headers.computeIfAbsent(pair.path(0).asString(), name -> new ArrayList<>())
                    .add(pair.path(1).asString());
        }
        String[] request = source.path("request").asString().split(" ", 2);
        return new Sample(
                Platforms.named(source.path("platform").asString()),
                Call.of(request[0], request[1]),
                Instant.parse(source.path("now").asString()),
                source.path("status").asInt(),
                headers,
                source.path("body").asString());
    }
}
