package dev.respite.benchmarks.cost;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.rules.Rulebook;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import java.io.IOException;
import java.io.Reader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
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
    private @Nullable JsonParser endless;
    private int next;

    /** A reply with its body as text, and again as the bytes that a guarded client passes on. */
    private static final class Sample {
        final Platform platform;
        final Call call;
        final Instant now;
        final Reply reply;
        final byte[] bytes;
        final Reply onBytes;

        Sample(Platform platform, Call call, Instant now, int status, Map<String, List<String>> headers, String body) {
            this.platform = platform;
            this.call = call;
            this.now = now;
            reply = Reply.of(status, headers, body);
            bytes = body.getBytes(UTF_8);
            onBytes = Reply.ofBytes(status, headers, bytes);
        }
    }

    @Setup
    public void choose() throws IOException {
        samples = replies.equals("meta-32-kb") ? new Sample[] {large()} : cases(replies);
        endless = mapper.createParser(
                repeating(Arrays.stream(samples).map(each -> each.reply.body()).collect(joining())));
    }

    @Benchmark
    public Object respite() {
        Sample sample = next();
        return Rulebook.stateless(sample.platform).read(sample.call, sample.reply, sample.now.toEpochMilli());
    }

    @Benchmark
    public Object jackson() throws IOException {
        return mapper.readTree(next().reply.body());
    }

    @Benchmark
    public Object respiteOnBytes() {
        Sample sample = next();
        return Rulebook.stateless(sample.platform).read(sample.call, sample.onBytes, sample.now.toEpochMilli());
    }

    @Benchmark
    public Object jacksonOnBytes() throws IOException {
        return mapper.readTree(next().bytes);
    }

    /** The least that any reader built on Jackson pays: a parser that is already open passes over one body. */
    @Benchmark
    public Object tokensOnly() throws IOException {
        JsonParser parser = requireNonNull(endless);
        parser.nextToken();
        return parser.skipChildren();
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

    private static Reader repeating(String text) {
        return new Reader() {
            private int position;

            @Override
            public int read(char[] into, int offset, int length) {
                int count = Math.min(length, text.length() - position);
                text.getChars(position, position + count, into, offset);
                position = (position + count) % text.length();
                return count;
            }

            @Override
            public void close() {}
        };
    }
}
