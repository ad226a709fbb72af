package dev.respite.internal.platforms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Case;
import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.internal.rules.Limit;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.rules.Verdict;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The rules that {@code cases.jsonl} does not show. Headers are separated by {@code &&}. */
class RulesTest {
    private static final Instant NOW = Instant.parse("2026-03-10T15:00:00Z");

    private static final String TABLE = "/rules.csv";

    private static Verdict read(String request, int status, String headers, String body) {
        Call call = Case.call("a", request.replace(" ", " https://"));
        String[] lines =
                headers == null ? new String[0] : headers.replace('\'', '"').split(" && ", -1);
        return Rulebook.stateless(Platforms.of(call.uri()))
                .read(call, Scenario.reply(status, body == null ? "" : body, lines), NOW.toEpochMilli());
    }

    @ParameterizedTest(name = "{4}: {0} {1} {2} {3}")
    @CsvFileSource(resources = TABLE, delimiter = '|', quoteCharacter = '`')
    void eachRowGivesItsVerdict(String request, int status, String headers, String body, String expected) {
        Verdict verdict = read(request, status, headers, body);

        String actual = verdict.governing()
                .map(limit -> "%s %s %ss %s%s%s"
                        .formatted(
                                limit.rule(),
                                limit.kind(),
                                BigDecimal.valueOf(
                                                Duration.between(NOW, limit.until())
                                                        .toMillis(),
                                                3)
                                        .stripTrailingZeros()
                                        .toPlainString(),
                                !limit.blocksScope() ? "nobody" : limit.scope().isAppWide() ? "app " : "account ",
                                limit.blocksScope() ? limit.scope().bucket() : "",
                                verdict.refused() ? "" : ", kept"))
                .orElse("none");
        assertThat(actual).isEqualTo(expected);
    }

    @Test
    void everyRuleIsReachedByACaseOrARow() throws IOException {
        String rows;
        try (InputStream in = getClass().getResourceAsStream(TABLE)) {
            rows = new String(in.readAllBytes(), UTF_8);
        }
        Set<String> reached = Case.all().stream()
                .flatMap(c ->
                        Rulebook.stateless(c.platform())
                                .read(c.call(), c.reply(), c.now().toEpochMilli())
                                .limits()
                                .stream())
                .map(Limit::rule)
                .collect(Collectors.toSet());

        assertThat(Platforms.all().stream().flatMap(platform -> PlatformSpec.of(platform).rules().stream()))
                .filteredOn(rule -> !rule.has(RuleSpec.Trait.LOOK_ALIKE) && !rule.has(RuleSpec.Trait.ONLY_RENEWS))
                .extracting(RuleSpec::id)
                .filteredOn(id ->
                        !reached.contains(id) && !rows.contains("| " + id + " ") && !id.endsWith(".unexplained-429"))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("dev.respite.platform.Platforms#all")
    void a429ThatNothingExplainsHasARuleOfItsOwn(Platform platform) {
        Verdict verdict = Rulebook.stateless(platform)
                .read(Call.of("POST", "https://example.com/a"), Scenario.reply(429, "<html>"), NOW.toEpochMilli());

        assertThat(verdict.refused()).isTrue();
        assertThat(verdict.limits()).extracting(Limit::rule).containsExactly(platform.name() + ".unexplained-429");
    }

    @ParameterizedTest
    @MethodSource("dev.respite.platform.Platforms#all")
    void redirectsAndBareFailuresStartNothing(Platform platform) {
        Call call = Call.of("GET", "https://example.com/a");

        assertThat(Rulebook.stateless(platform)
                        .read(call, Scenario.reply(302, "", "Retry-After: 5"), NOW.toEpochMilli())
                        .limits())
                .isEmpty();
        assertThat(IntStream.of(-1, 100, 400, 401, 403, 413, 500, 503, 999, 1000)
                        .mapToObj(status -> Rulebook.stateless(platform)
                                .read(call, Scenario.reply(status, "{}"), NOW.toEpochMilli())))
                .allMatch(verdict -> verdict.limits().isEmpty() && !verdict.refused());
    }
}
