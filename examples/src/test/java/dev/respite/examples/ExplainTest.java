package dev.respite.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainTest {
    /** The body decides the rule and the headers the time, so misreading either one shows. */
    private static final String HEAD = """
            HTTP/1.1 429 Too Many Requests
            Date: Tue, 10 Mar 2026 15:00:00 GMT
            Retry-After: Tue, 10 Mar 2026 17:00:00 GMT
            """;

    private static final String BODY = "{\"title\":\"UsageCapExceeded\"}";
    private static final String REPLY = HEAD + "\n" + BODY;

    @Test
    void itPrintsTheRuleTheKindWhoAndUntilWhen() {
        assertThat(explain(REPLY, "--request", "get https://api.x.com/2/tweets/20?access_token=canary"))
                .isEqualTo(new Run(0, """
                        Reply:    429 from x
                        Route:    GET /2/tweets/:id
                        Received: 2026-03-10T15:00:00Z (from the reply's Date)
                        Refused:  yes, so it is safe to send again later

                        Rule:     x.usage-cap
                        Kind:     STOP (a cap, or a block that calling prolongs)
                        Blocked:  the whole app, reads
                        Until:    2026-03-10T17:00:00Z (after 2 h, as the platform states)
                        """, ""));
    }

    @Test
    void itUsesTheRulesOfAConfigFile(@TempDir Path folder) throws IOException {
        Path config = Files.writeString(folder.resolve("application.yaml"), """
                respite.platforms.x.rules:
                  - { id: x.teapot, status: 418, kind: stop, until: { after: 5m } }
                """);
        String teapot = "HTTP/1.1 418\n\n";
        assertThat(explain(teapot, "--config", config.toString()).line("Rule:")).isEqualTo("x.teapot");

        Files.writeString(config, "respite.platforms.x.rule: 1");
        Run misspelt = explain(teapot, "--config", config.toString());
        assertThat(misspelt.exitCode()).isEqualTo(2);
        assertThat(misspelt.err()).contains("'respite.platforms.x.rule'", "Valid keys");
        assertThat(explain(teapot, "--config", folder.toString()).err()).contains("is not a file");
    }

    @Test
    void theDocsShowItsRealOutput() throws IOException {
        String page = Files.readString(Run.ROOT.resolve("docs/explain.md"));
        String saved = page.substring(page.indexOf("HTTP/2 429"), page.indexOf("$ examples/run"));
        assertThat(page)
                .contains("reply.txt\n"
                        + explain(saved, "--request", "POST /2/tweets").out() + "```");
    }

    @Test
    void withoutTheRequestItNamesNoRoute() {
        assertThat(explain(REPLY).line("Blocked:")).isEqualTo("the whole app, calls like this one (route unknown)");
    }

    static Stream<String> otherWaysToSaveIt() {
        return Stream.of(
                REPLY.replace("\n", "\r\n"),
                REPLY.replace("\n", "\r\r\n"),
                REPLY.replace("\n", "\r"),
                REPLY.replace("\n", " \t\n"),
                REPLY.replace("HTTP/1.1 429 Too Many Requests", "HTTP/2 429 "),
                REPLY.replace("HTTP/1.1 429 Too Many Requests", "http/3  429"),
                REPLY.replace("Retry-After: ", "RETRY-AFTER \t:"),
                REPLY.replace(": ", ":\u00a0"),
                REPLY.replace("2026 17:00", "2026\n\t 17:00"),
                REPLY.indent(4),
                REPLY.replace("Retry-After", "\u001b[1mRetry-After\u001b[0m"),
                "\uFEFF" + REPLY,
                "\n\n" + REPLY + "\n\n",
                HEAD + BODY,
                HEAD + "Content-Encoding: gzip\n\n" + BODY,
                HEAD + "Content-Encoding: br\n\n" + BODY,
                "HTTP/1.1 100 Continue\r\n\r\n" + REPLY,
                "HTTP/2 103\nlink: </a>\n\n" + REPLY,
                "HTTP/1.1 200 Connection established\r\n\r\nHTTP/1.1 100 Continue\r\n\r\n" + REPLY,
                "HTTP/1.1 407 Who\nContent-Length: 9\n\nHTTP/1.0 200 OK\nVia: proxy\n\n" + REPLY,
                "HTTP/2 307\nlocation: /b\nretry-after: 99999\n\n" + REPLY);
    }

    @ParameterizedTest
    @MethodSource("otherWaysToSaveIt")
    void theSameReplyGetsTheSameAnswer(String saved) {
        assertThat(explain(saved)).isEqualTo(explain(REPLY));
    }

    @ParameterizedTest
    @ValueSource(strings = {"301 Moved\n\n", "302\nlocation: /b\n\n", "303\n\n<a>See other</a>\n"})
    void aLimitAfterARedirectIsNoRefusal(String redirect) {
        Run run = explain("HTTP/1.1 " + redirect + REPLY);
        assertThat(run.line("Refused:")).startsWith("no");
        assertThat(run.line("Rule:")).isEqualTo("x.usage-cap");
    }

    @Test
    void aBodyThatQuotesAReplyIsABody() {
        assertThat(explain("HTTP/1.1 200 OK\nContent-Length: 99\n\n" + REPLY).out())
                .contains("No limit was signalled");
        assertThat(explain(HEAD + "\nHTTP/1.1 200 OK\n\n").line("Refused:")).startsWith("yes");
    }

    @Test
    void aGzippedBodyIsInflatedAndAnotherCodingIsNamed() throws IOException {
        ByteArrayOutputStream gzip = head("gzip");
        write(new GZIPOutputStream(gzip));
        assertThat(explain(gzip.toByteArray())).isEqualTo(explain(REPLY));

        ByteArrayOutputStream deflate = head("deflate");
        write(new DeflaterOutputStream(deflate));
        assertRejected(explain(deflate.toByteArray()), "--compressed");
    }

    @Test
    void itReadsAFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("saved reply.txt"), REPLY);
        assertThat(explain("", file.toString())).isEqualTo(explain(REPLY));
        assertRejected(explain("", folder.resolve("missing").toString()), "missing");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-10T15:00:00Z",
                " 2026-03-10t15:00z ",
                "2026-03-10 15:00:00.000 UTC",
                "2026-03-10T17:00:00+02:00",
                "2026-03-10 08:00:00 -0700",
                "2026-03-10 17:00+02",
                "2026-03-10 16:00 Europe/Paris",
                "20260310T150000Z",
                "Tue, 10 Mar 2026 15:00:00 GMT",
                "Tue Mar 10 15:00:00 UTC 2026",
                "1773154800",
                "@1773154800",
                "1773154800000"
            })
    void anInstantHasManySpellings(String at) {
        assertThat(explain("HTTP/2 429\nretry-after: 30", "--at", at).line("Until:"))
                .startsWith("2026-03-10T15:00:30Z");
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-10T15:00:00, names no time zone",
        "2026-03-10, is not an instant",
        "20260310, is not an instant",
        "2026-02-30T15:00:00Z, is not an instant",
        "+999999999-01-01T00:00:00Z, is not an instant",
        "03/10/2026 15:00, is not an instant"
    })
    void anUnclearInstantIsRejected(String at, String message) {
        assertRejected(explain(REPLY, "--at", at), message);
    }

    @Test
    void itSaysWhichTimeItUsed() {
        assertThat(explain(HEAD + "Age: 60").line("Received:")).startsWith("2026-03-10T15:01:00Z");
        assertThat(explain(REPLY, "--at", "2026-03-10T15:05:00Z").line("Received:"))
                .contains("from --at", "5 min earlier");

        Instant before = Instant.now().minusSeconds(1);
        String[] received = explain("HTTP/2 429\ndate: soon").line("Received:").split(" ", 2);
        assertThat(Instant.parse(received[0])).isBetween(before, Instant.now());
        assertThat(received[1]).startsWith("(now");
    }

    @ParameterizedTest
    @CsvSource({"X, x", "Twitter, x", "' Linked In ', linkedin", "tik-tok, tiktok", "Instagram, meta"})
    void aPlatformHasManySpellings(String typed, String name) {
        assertThat(Run.of(REPLY.getBytes(UTF_8), "explain", "--platform", typed).line("Reply:"))
                .isEqualTo("429 from " + name);
    }

    @Test
    void badOptionsAreNamed() {
        assertRejected(Run.of("explain"), "--platform");
        assertRejected(Run.of("explain", "--platform", "my\u001b[2J\nspace"), "my?[2J?space'. Valid values: http, x");
        assertRejected(explain(REPLY, "--request", "https://api.x.com/2/tweets"), "a method and a URL");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " \n",
                BODY,
                "<html>\u001b[2J",
                "GET / HTTP/1.1\n\n",
                "HTTP/1.1 4290\n\n",
                "HTTP/1.1 100 Continue\n\n",
                "HTTP/2 429\nretry-after 30\n\n"
            })
    void otherInputIsNoReply(String input) {
        assertRejected(explain(input), "Not an HTTP reply");
    }

    @Test
    void aUrlInTheWrongPlaceIsNotQuotedBack() {
        assertRejected(explain(REPLY, "https://graph.facebook.com/me?access_token=SECRET"), "Cannot read <URL>");
    }

    @Test
    void aBodyThatIsMissingOrStillInChunksIsPointedOut() {
        assertThat(explain("HTTP/2 400\n\n").out()).contains("The reply has no body");
        assertRejected(explain("HTTP/1.1 400\nTransfer-Encoding: chunked\n\n2\r\n{}\r\n0\r\n"), "without --raw");
    }

    @Test
    void aQueryMayHoldBraces() {
        assertThat(explain(REPLY, "--request", "GET https://api.x.com/2/a?fields=posts{id}")
                        .out())
                .contains("GET /2/a");
    }

    @Test
    void endlessInputStopsAtTheLimit() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'a';
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                Arrays.fill(into, offset, offset + length, (byte) 'a');
                return length;
            }
        };
        assertRejected(Run.of(endless, "explain", "--platform", "x"), "16 MiB");
    }

    @Test
    void damagedInputNeverCrashesOrReachesTheTerminal() {
        Random random = new Random(7);
        for (int i = 0; i < 300; i++) {
            byte[] damaged = ("HTTP/2 302\n\n" + REPLY).getBytes(ISO_8859_1);
            for (int n = 0; n < 3; n++) {
                damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(256);
            }
            Run run = explain(damaged);
            assertThat(run.exitCode()).as(run.err()).isIn(0, 2);
            assertThat(run.out() + run.err()).matches("[ -~\\n]+");
        }
    }

    private static ByteArrayOutputStream head(String coding) {
        ByteArrayOutputStream saved = new ByteArrayOutputStream();
        saved.writeBytes((HEAD + "Content-Encoding: " + coding + "\n\n").getBytes(UTF_8));
        return saved;
    }

    private static void write(OutputStream compressing) throws IOException {
        try (compressing) {
            compressing.write(BODY.getBytes(UTF_8));
        }
    }

    private static void assertRejected(Run run, String message) {
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1).contains(message).doesNotContain("\u001b");
    }

    private static Run explain(String saved, String... more) {
        return explain(saved.getBytes(UTF_8), more);
    }

    private static Run explain(byte[] saved, String... more) {
        Stream<String> args = Stream.concat(Stream.of("explain", "--platform", "x"), Stream.of(more));
        return Run.of(saved, args.toArray(String[]::new));
    }
}
