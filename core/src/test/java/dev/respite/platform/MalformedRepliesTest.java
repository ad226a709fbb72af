package dev.respite.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Case;
import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.rules.Claim;
import dev.respite.internal.rules.Limit;
import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.rules.Verdict;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded damage to every case. These call the rules directly, below the net that a guard adds. */
class MalformedRepliesTest {
    private static final List<String> VALUES = List.of(
            "",
            " ",
            "0",
            "-1",
            "NaN",
            "1e999",
            "9".repeat(19),
            "9".repeat(5000),
            "0." + "0".repeat(400) + "1",
            "4611686018427387904",
            "٣",
            "\0",
            "{",
            "[]",
            "null",
            "{\"1\":[{\"type\":{},\"estimated_time_to_regain_access\":1e308}]}",
            "{\"1\":[[",
            "{\"a\":-1e400}",
            "{\"call_count\":1e999}",
            "[".repeat(5000),
            "\"a\";r=0;t=999999999999999",
            "a;q=0;w=0",
            "(1 2);w=1",
            "limit=?1",
            "Sun, 00 Jan 0000 00:00:00 +9999",
            "+999999999-12-31T23:59:59Z",
            "1;w=999999999999999",
            "1h".repeat(200));

    private static final List<String> HEADERS = Stream.concat(
                    Case.all().stream().flatMap(c -> c.reply().headers().keySet().stream()),
                    Stream.of("content-encoding"))
            .distinct()
            .sorted()
            .toList();

    private static final List<String> BODIES = List.of(
            "",
            "<html><body>429</body></html>",
            "null",
            "[",
            "{\"error\":" + "[".repeat(100_000),
            "{\"error\":".repeat(50_000),
            "{\"error\":{\"code\":1e400}}",
            "{\"error\":{\"code\":[[],{}],\"errors\":7}}",
            "{\"message\":\"" + "x".repeat(2_000_000),
            "[{\"headers\":[{\"name\":[1]}],\"code\":\"x\",\"body\":{}}]",
            "{\"retry_after\":1e308,\"json\":{\"errors\":\"RATELIMIT\",\"ratelimit\":9e99}}");

    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.respite.Case#all")
    void damageNeverThrowsOrGivesAnAbsurdWait(Case c) {
        Random random = new Random(c.toString().hashCode());
        for (int round = 0; round < 60; round++) {
            Map<String, List<String>> headers = c.headers();
            headers.replaceAll(
                    (name, values) -> random.nextInt(4) == 0 ? List.of(damage(values.get(0), random)) : values);
            headers.put(pick(HEADERS, random), List.of(pick(VALUES, random)));
            if (random.nextInt(10) == 0) {
                headers.put("Content-Encoding", List.of("gzip"));
            }
            String body = random.nextInt(8) == 0
                    ? pick(BODIES, random)
                    : random.nextBoolean() ? c.body() : damage(c.body(), random);
            int status = random.nextInt(5) == 0 ? pick(List.of(200, 400, 429, 503), random) : c.status();

            assertSane(
                    c.platform(),
                    c.call(),
                    random.nextBoolean()
                            ? Reply.of(status, headers, body)
                            : Reply.ofBytes(status, headers, body.getBytes(UTF_8)),
                    c.now());
        }
    }

    /** What must hold of any reply at all. */
    static void assertSane(Platform platform, Call call, Reply reply, Instant now) {
        Verdict verdict = Rulebook.stateless(platform).read(call, reply, now.toEpochMilli());
        List<Limit> limits = new ArrayList<>(verdict.limits());
        limits.addAll(verdict.renewals());
        for (Limit limit : limits) {
            assertThat(Duration.between(now, limit.until())).isPositive().isLessThanOrEqualTo(ofDays(35));
        }
        assertThat(!verdict.refused() || !verdict.limits().isEmpty()).isTrue();
        for (Claim claim : Rulebook.stateless(platform).route(call).claims()) {
            Reading reading = verdict.reading(claim);
            if (reading != null) {
                assertThat(reading.resetAt())
                        .isLessThanOrEqualTo(now.plus(ofDays(35)).toEpochMilli());
                assertThat(reading.period()).isBetween(0L, ofDays(35).toMillis());
                assertThat(reading.limit()).isNotNegative();
            }
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("metaRefusals")
    void aBrokenHeaderDoesNotHideAGoodCode(Case c) {
        for (String value : VALUES) {
            Map<String, List<String>> headers = new HashMap<>();
            HEADERS.forEach(name -> headers.put(name, List.of(value)));

            assertThat(Rulebook.stateless(c.platform())
                            .read(
                                    c.call(),
                                    Reply.ofBytes(c.status(), headers, c.body().getBytes(UTF_8)),
                                    c.now().toEpochMilli())
                            .refused())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{}{\"error\":{\"code\":4}}", "{} [", "{\"a\":[", "7", "\"text", "", "[1]]", "{\"error\":\"x"})
    void noBodyLeavesAnythingBehindForTheNext(String before) {
        Call call = Call.of("GET", "/me");
        Instant now = Instant.parse("2026-03-10T15:00:00Z");
        for (int i = 0; i < 600; i++) {
            assertThat(Rulebook.stateless(Platforms.META)
                            .read(call, Reply.of(400, Map.of(), before), now.toEpochMilli())
                            .limits())
                    .isEmpty();

            assertThat(Rulebook.stateless(Platforms.META)
                            .read(call, Scenario.reply(400, "{'error':{'code':17}}"), now.toEpochMilli())
                            .limits())
                    .extracting(Limit::rule)
                    .containsExactly("meta.user-limit");
        }
    }

    static Stream<Case> metaRefusals() {
        return Case.all().stream()
                .filter(c -> c.platform().name().equals("meta")
                        && c.expect().get("refused").asBoolean());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.respite.Case#all")
    void gzipLetterCaseAndSpacesMakeNoDifference(Case c) throws IOException {
        Map<String, List<String>> headers = new HashMap<>(Map.of("Content-Encoding", List.of("gzip")));
        c.headers()
                .forEach((name, values) -> headers.put(
                        name.toUpperCase(Locale.ROOT),
                        values.stream().map(value -> " " + value + "\t").toList()));
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(("\r\n " + c.body()).getBytes(UTF_8));
        }

        assertThat(Rulebook.stateless(c.platform())
                        .read(
                                c.call(),
                                Reply.ofBytes(c.status(), headers, packed.toByteArray()),
                                c.now().toEpochMilli()))
                .hasToString(Rulebook.stateless(c.platform())
                        .read(c.call(), c.reply(), c.now().toEpochMilli())
                        .toString());
    }

    @ParameterizedTest
    @CsvSource({
        "x, /2/tweets, 429, '{\"a\":\"', 65536",
        "x, /2/tweets, 200, '{\"a\":\"', 0",
        "tiktok, /v2/a, 200, '{\"a\":\"', 65536",
        "meta, /me, 200, '{\"data\":\"', 3",
        "meta, /me, 200, '{ \"data\":\"', 8192",
        "meta, /, 200, '[{\"a\":\"', 8388608"
    })
    void anEndlessBodyIsReadOnlyAsFarAsPromised(String name, String path, int status, String start, int most) {
        AtomicInteger read = new AtomicInteger();
        Reply reply = Reply.ofStream(status, Map.of(), () -> new InputStream() {
            private int position;

            @Override
            public int read() {
                int at = position++;
                read.accumulateAndGet(position, Math::max);
                return at < start.length() ? start.charAt(at) : 'x';
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                for (int i = 0; i < length; i++) {
                    into[offset + i] = (byte) read();
                }
                return length;
            }
        });
        Call call = Call.of("POST", "https://example.com" + path);

        assertSane(Platforms.named(name), call, reply, Instant.EPOCH.plus(ofDays(20_000)));

        assertThat(read.get())
                .isBetween(most / 2, most)
                .isLessThanOrEqualTo(Rulebook.stateless(Platforms.named(name)).bodyLimit(call, status));
    }

    private static String damage(String text, Random random) {
        int at = random.nextInt(text.length() + 1);
        return switch (random.nextInt(3)) {
            case 0 -> text.substring(0, at);
            case 1 -> text.substring(0, at) + pick(VALUES, random) + text.substring(at);
            default -> pick(VALUES, random);
        };
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
