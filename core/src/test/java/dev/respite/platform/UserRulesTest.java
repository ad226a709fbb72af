package dev.respite.platform;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.respite.Guard;
import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.rules.Limit;
import dev.respite.internal.rules.Rulebook;
import dev.respite.limit.Block;
import java.net.URI;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class UserRulesTest extends Scenario {
    private static final Field REMAINING = Field.header("X-RateLimit-Remaining");
    private static final Timing RESET = Field.header("X-RateLimit-Reset").instant();
    private static final Platform GITHUB = Platform.builder("GitHub")
            .hosts("https://api.github.com", "*.ghe.example:8443/api/v3/")
            .routes("/repos/:owner/:repo/**")
            .rules(Rule.of("github.primary", Kind.WAIT)
                    .status(403, 429)
                    .when(REMAINING.is(0))
                    .blocks(Bucket.EVERYTHING)
                    .until(RESET))
            .window(
                    Kind.WAIT,
                    Budget.reported("core", Field.header("x-ratelimit-limit"), REMAINING, RESET)
                            .per(Bucket.EVERYTHING))
            .build();

    private Limit read(Platform platform, Call call, Reply reply) {
        return Rulebook.stateless(platform)
                .read(call, reply, START.toEpochMilli())
                .governing()
                .orElse(null);
    }

    @Test
    void aWholePlatformIsDefinedFromTheSameParts() {
        Guard guard = guard(GITHUB).build();
        Call issues = Call.of("GET", "https://api.github.com/repos/a/b/issues").account("a");
        String reset = "x-ratelimit-reset: " + (START.getEpochSecond() + 600);

        assertThat(guard.attempt(issues, () -> reply(403, "", "x-ratelimit-remaining: 2", reset))
                        .isRight())
                .isTrue();
        assertThat(countAdmitted(guard, issues, 5)).isEqualTo(2);
        Block block = refuse(guard, issues.account("b"), reply(403, "", "x-ratelimit-remaining: 0", reset));

        assertThat(block.rule()).isEqualTo("github.primary");
        assertThat(waitOf(block)).hasSeconds(600);
        assertThat(Rulebook.stateless(GITHUB).route(issues).name()).isEqualTo("GET /repos/:owner/:repo/issues");
        assertThat(GITHUB.serves(URI.create("https://a.ghe.example:8443/api/v3/user")))
                .isTrue();
        assertThat(GITHUB.serves(URI.create("https://a.ghe.example/api/v3/user")))
                .isFalse();
    }

    @Test
    void anAddedRuleGoesFirstAndMayReadASuccess() {
        Platform x = Platforms.X.with(Rule.of("mine", Kind.STOP)
                .status(200, 429)
                .when(Field.json("errors.title").is("slow down").and(Signal.route("post /2/*")))
                .blocks(Bucket.group("posting", "POST /2/tweets", "/2/dm_conversations/**")
                        .appWide())
                .until(Field.json("errors.wait").in(MINUTES)));
        Guard guard = guard(x).build();
        String body = "{'errors':[{'title':' Slow Down ','wait':'2'}]}";

        assertThat(read(x, TWEET, reply(429, body)).rule()).isEqualTo("mine");
        assertThat(read(x, Call.of("GET", TWEET.uri()), reply(200, body))).isNull();
        assertThat(waitOf(refuse(guard, TWEET, reply(200, body)))).hasMinutes(2);
        assertThat(guard.check(Call.of("GET", "https://api.x.com/2/dm_conversations/1/events")
                        .account("b")))
                .isPresent();
        assertThat(read(Platforms.X, TWEET, reply(200, body))).isNull();
    }

    @Test
    void aBuiltInRuleIsOverriddenInPlaceOrSwitchedOff() {
        Rule tuned =
                Platforms.META.rule("META.APP_LIMIT").kind(Kind.WAIT).until(Timing.midnight(ZoneId.of("Asia/Tokyo")));
        Platform overridden = Platforms.META.with(tuned);
        clock.advance(ofHours(1));

        Limit limit = Rulebook.stateless(overridden)
                .read(FEED, metaError(4), clock.millis())
                .governing()
                .orElseThrow();
        assertThat(limit.until()).isEqualTo("2026-12-11T15:00:00Z");
        assertThat(limit.kind()).isEqualTo(Kind.WAIT);
        assertThat(overridden.rules())
                .extracting(Rule::id)
                .isEqualTo(Platforms.META.rules().stream().map(Rule::id).toList());
        assertThat(read(Platforms.META.withoutRule("meta.app-limit"), FEED, metaError(4)))
                .isNull();
        assertThat(read(
                        Platforms.X.with(
                                Rule.lookAlike("ours").when(Field.header("via").contains("PROXY"))),
                        TWEET,
                        reply(429, "", "Via: our proxy")))
                .isNull();
    }

    @Test
    void aRuleSeesNegativeCodesTopLevelArraysAndAllOfAMetaSuccess() {
        Rule rule = Rule.of("rpc", Kind.WAIT)
                .status(200)
                .when(Field.json("fault.code").is(-32005));

        assertThat(read(Platforms.HTTP.with(rule), ITEMS, reply(200, "[{'id':1},{'fault':{'code':-32005}}]")))
                .isNotNull();
        assertThat(read(Platforms.META.with(rule), FEED, reply(200, "{'id':1,'fault':{'code':-32005}}")))
                .isNotNull();
        assertThat(read(Platforms.HTTP.with(rule), ITEMS, reply(200, "{'fault':{'code':32005}}")))
                .isNull();
    }

    @Test
    void justAfterMidnightARuleGuessesAMinuteUnlessItHasAGuessOfItsOwn() {
        Timing time = RESET.or(Timing.midnight(ZoneId.of("Asia/Tokyo")));
        Platform plain = Platforms.HTTP.with(Rule.cap("daily").until(time));
        Platform chosen = Platforms.HTTP.with(
                Rule.cap("daily").guessing(ofMinutes(10), ofHours(1)).until(time));

        assertThat(read(plain, ITEMS, reply(403, "")).until()).isEqualTo(START.plusSeconds(60));
        assertThat(read(chosen, ITEMS, reply(403, "")).until()).isEqualTo(START.plusSeconds(600));
        assertThat(read(plain, ITEMS, reply(403, "", "X-RateLimit-Reset: 2026-12-10T16:00:00Z"))
                        .basis())
                .isEqualTo(Basis.STATED);
        assertThat(Rulebook.stateless(plain)
                        .read(ITEMS, reply(403, ""), START.plusSeconds(300).toEpochMilli())
                        .limits())
                .extracting(Limit::basis)
                .containsExactly(Basis.CALENDAR);
    }

    @Test
    void aRuleCanBlockWithoutInvitingAResend() {
        Platform platform = Platforms.HTTP.with(Rule.of("maybe", Kind.WAIT)
                .status(409)
                .until(Timing.after(ofSeconds(7)))
                .notARefusal());
        Guard guard = guard(platform).build();

        assertThat(guard.attempt(ITEMS, () -> reply(409, "")).isRight()).isTrue();
        assertThat(waitOf(guard.check(ITEMS).orElseThrow())).hasSeconds(7);
    }

    static Stream<Arguments> faults() {
        Rule rule = Rule.of("r", Kind.WAIT);
        return Stream.of(
                fault("is not a rule id", () -> Rule.of("a b", Kind.WAIT)),
                fault("statuses from 200 to 999", () -> rule.status(42)),
                fault("statuses from 200 to 999", () -> rule.status(429, 1000)),
                fault("statuses from 200 to 999", rule::status),
                fault("below its first guess", () -> rule.guessing(ofHours(2), ofHours(1))),
                fault("between 1 ms and 35 days", () -> Timing.after(Duration.ZERO)),
                fault("between 1 ms and 35 days", () -> Timing.after(ofDays(36))),
                fault("every success", () -> Platforms.X.with(rule.status(200, 429))),
                fault("is not a JSON path", () -> Field.json("$.error")),
                fault("is not a header name", () -> Field.header("Retry-After:")),
                fault("is not a JSON path", () -> Field.json("errors[0].code")),
                fault("is not a JSON path", () -> Field.json("error..code")),
                fault("is not a route", () -> Signal.route("tweets")),
                fault("is not a route", () -> Signal.route("/a/**/b")),
                fault("is not a route", () -> Signal.route("/a?b=c")),
                fault("must not be blank", () -> Bucket.ROUTE.byTarget(" ")),
                fault("at least one route", () -> Bucket.group("g")),
                fault("is not a host", () -> Platform.builder("p").hosts("a b")),
                fault(
                        "the rule 'r' twice",
                        () -> Platform.builder("p").rules(rule, rule).build()),
                fault(
                        "not a reported window",
                        () -> Platform.builder("p").window(Kind.WAIT, Budget.daily("d", 1, ZoneOffset.UTC))),
                fault("from a header", () -> Budget.reported("b", null, Field.json("left"), RESET)),
                fault("above zero", () -> Budget.sliding("b", -1, ofSeconds(1))),
                fault(
                        "Valid values: telegram.partly-sent, telegram.flood, ",
                        () -> Platforms.TELEGRAM.withoutRule("flood")),
                fault("Valid values: none", () -> Platform.builder("p").build().withoutBudget("any")));
    }

    private static Arguments fault(String message, Supplier<?> definition) {
        return arguments(message, definition);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void aFaultyDefinitionFailsAtOnce(String message, Supplier<?> definition) {
        assertThatIllegalArgumentException().isThrownBy(definition::get).withMessageContaining(message);
    }
}
