package dev.respite.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Core's cases, saved as curl would save them. Their expectations are model-labelled. */
class ExplainCasesTest {
    static Stream<Named<JsonNode>> cases() throws IOException {
        File file = Run.ROOT.resolve("core/src/test/resources/cases.jsonl").toFile();
        return new ObjectMapper()
                .readerFor(JsonNode.class).<JsonNode>readValues(file).readAll().stream()
                        .map(json -> named(json.get("id").asString(), json));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void withItsRequest(JsonNode c) {
        Run run = explain(c, "--request", c.get("request").asString());

        JsonNode expect = c.get("expect");
        assertThat(run.line("Refused:")).startsWith(expect.get("refused").asBoolean() ? "yes" : "no");
        if (!expect.has("wait_s") && expect.path("blocks").isEmpty()) {
            assertThat(run.out()).contains("No limit was signalled").doesNotContain("Until:");
            return;
        }
        assertThat(run.line("Kind:")).startsWithIgnoringCase(expect.path("kind").asString());
        for (JsonNode blocked : expect.get("blocks")) {
            if (blocked.get(0).asString().equals("other")) {
                assertThat(run.out()).contains("Blocked:  the whole app");
            }
        }
        if (c.get("id").asString().equals("linkedin-bare-429")) {
            // The case expects a guard's early probe.
            assertThat(run.line("Until:")).contains("T00:00:00Z");
            assertThat(run.out()).contains("one probe after 1 min");
            return;
        }
        if (!expect.has("wait_s")) {
            return; // Any time is right.
        }
        Instant until = Instant.parse(run.line("Until:").split(" ", 2)[0]);
        assertThat(Duration.between(Instant.parse(c.get("now").asString()), until)
                                .toMillis()
                        / 1000.0)
                .isBetween(
                        expect.at("/wait_s/0").asDouble(),
                        expect.at("/wait_s/1").asDouble());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void withoutItsRequest(JsonNode c) {
        Run run = explain(c);

        assertThat(run.line("Route:")).startsWith("unknown");
        if (c.at("/expect/wait_s").isArray()) {
            assertThat(run.line("Blocked:")).matches("(the whole app|this account|this call only).*");
            assertThat(run.out()).doesNotContain("POST /");
        }
    }

    private static Run explain(JsonNode c, String... more) {
        StringBuilder saved = new StringBuilder("HTTP/2 " + c.get("status").asInt() + " \r\n");
        for (JsonNode header : c.get("headers")) {
            saved.append(header.get(0).asString() + ": " + header.get(1).asString() + "\r\n");
        }
        saved.append("\r\n").append(c.get("body").asString());
        Stream<String> args = Stream.of(
                "explain",
                "--platform",
                c.get("platform").asString(),
                "--at",
                c.get("now").asString());
        Run run = Run.of(
                saved.toString().getBytes(UTF_8),
                Stream.concat(args, Stream.of(more)).toArray(String[]::new));
        assertThat(run.err()).isEmpty();
        assertThat(run.exitCode()).isZero();
        return run;
    }
}
