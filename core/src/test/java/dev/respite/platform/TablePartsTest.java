package dev.respite.platform;

import static dev.respite.platform.Kind.STOP;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each part that the platforms' tables are made of, in a table of its own. */
class TablePartsTest extends Scenario {
    private static final Reply BARE = reply(429, "");

    private static Rule rule() {
        return Rule.of("rule", WAIT);
    }

    private static Platform table(Rule... rules) {
        return Platform.builder("p").rules(rules).build();
    }

    private static Budget window() {
        return Budget.reported(
                "window",
                Field.header("size"),
                Field.header("left"),
                Field.header("reset").in(SECONDS));
    }

    private static List<Limit> limits(Platform platform, Reply reply) {
        return platform.read(ITEMS, reply, START).limits();
    }

    private static Limit limit(Rule rule, Reply reply) {
        return limits(table(rule), reply).get(0);
    }

    private static Duration waitOf(Rule rule, Reply reply) {
        return Duration.between(START, limit(rule, reply).until());
    }

    private static boolean shows(Signal signal, Reply reply) {
        return limit(rule().when(signal), reply).rule().equals("rule");
    }

    private static List<Integer> statusesOf(Rule rule) {
        Platform platform = table(rule.when(Signal.route("/items")));
        return IntStream.of(200, 299, 300, 399, 400, 499, 500, 999, 1000)
                .filter(status -> !limits(platform, reply(status, "")).isEmpty())
                .boxed()
                .toList();
    }

    private static Reading reading(Budget budget, Reply reply) {
        Platform platform = Platform.builder("p").budgets(budget).build();
        return platform.read(ITEMS, reply, START)
                .reading(platform.route(ITEMS).claims().get(0));
    }

    @Test
    void aRuleLooksAtClientErrorsUnlessToldOtherwise() {
        assertThat(statusesOf(rule())).containsExactly(400, 499);
        assertThat(statusesOf(rule().alsoInSuccess())).containsExactly(200, 299, 400, 499);
        assertThat(statusesOf(rule().status(999, 200))).containsExactly(200, 999);
        assertThat(statusesOf(rule().anyStatus())).hasSize(9);
    }

    @Test
    void eachKindHasItsOwnGuesses() {
        assertThat(waitOf(rule(), BARE)).hasSeconds(1);
        assertThat(limit(rule(), BARE).ceilingMillis()).isEqualTo(ofMinutes(15).toMillis());
        assertThat(waitOf(Rule.of("rule", STOP), BARE)).hasMinutes(5);
        assertThat(limit(Rule.of("rule", STOP), BARE).ceilingMillis())
                .isEqualTo(ofHours(1).toMillis());
        assertThat(waitOf(rule().guessing(ofHours(2)), BARE)).hasHours(2);
        assertThat(waitOf(Rule.cap("rule"), retryAfter(5))).hasHours(1);
        assertThat(waitOf(Rule.cap("rule").with(Rule.Trait.PROBE_FIRST), retryAfter(5)))
                .hasHours(1);
    }

    @Test
    void aStatedTimeKeepsTheRulesGuessButACalendarGuessesAMinute() {
        Reply justAfterMidnight = reply(429, "", "Date: Thu, 10 Dec 2026 00:01:00 GMT");

        assertThat(waitOf(rule().until(Field.header("wait").in(SECONDS)), BARE)).hasSeconds(1);
        assertThat(waitOf(rule().until(Timing.midnight(UTC)), justAfterMidnight))
                .hasMinutes(1);
    }

    @Test
    void aChosenGuessOutlastsACalendarEvenAsAFallback() {
        Reply justAfterMidnight = reply(429, "", "Date: Thu, 10 Dec 2026 00:01:00 GMT");
        Timing timing =
                Field.json("in").in(SECONDS).or(Field.header("at").instant()).or(Timing.midnight(UTC));

        assertThat(waitOf(rule().until(timing), justAfterMidnight)).hasMinutes(1);
        assertThat(waitOf(rule().guessing(ofSeconds(7)).until(timing), justAfterMidnight))
                .hasSeconds(7);
        assertThat(limit(rule().until(timing), BARE).basis()).isEqualTo(Basis.CALENDAR);
        assertThat(limit(rule().until(timing), reply(429, "{'in':5}")).basis()).isEqualTo(Basis.STATED);
    }

    @Test
    void timingsCanBeFixedRoundedOrTriedInTurn() {
        Timing either = Field.header("in").in(SECONDS).or(Field.header("at").instant());
        Reply at = reply(429, "", "at: " + (START.getEpochSecond() + 9));

        assertThat(waitOf(rule().until(Timing.after(ofMillis(1))), BARE)).hasMillis(1);
        assertThat(waitOf(rule().until(Timing.after(ofDays(35))), BARE)).hasDays(35);
        assertThat(waitOf(rule().until(either), reply(429, "", "in: 5"))).hasSeconds(5);
        assertThat(waitOf(rule().until(either.roundedDown()), reply(429, "", "in: 5")))
                .hasSeconds(6);
        assertThat(waitOf(rule().until(either.roundedDown()), at)).hasSeconds(10);
        assertThat(waitOf(rule().until(either.once().roundedDown()), reply(429, "", "in: 5")))
                .hasSeconds(6);
        assertThat(waitOf(rule().until(Field.json("text").inWords(true)), reply(429, "{'text':'in 2 minutes'}")))
                .hasMinutes(3);
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void signalsOfTheBodyAndOfHeadersCombine(boolean inBody, boolean inHeader) {
        Reply reply = reply(429, inBody ? "{'one':7}" : "{'two':'b'}", inHeader ? "one: 8" : "one: 7");
        Signal body = Field.json("one").is(7);
        Signal header = Field.header("one").isAbove(7);

        assertThat(shows(body.and(header), reply)).isEqualTo(inBody && inHeader);
        assertThat(shows(header.and(body), reply)).isEqualTo(inBody && inHeader);
        assertThat(shows(body.or(header), reply)).isEqualTo(inBody || inHeader);
        assertThat(shows(header.or(body), reply)).isEqualTo(inBody || inHeader);
        assertThat(shows(body.negate(), reply)).isEqualTo(!inBody);
        assertThat(shows(body.or(Field.json("two").is("a", "B")), reply)).isTrue();
        assertThat(shows(Field.json("one").isPresent(), reply)).isEqualTo(inBody);
        assertThat(shows(Field.json("one").isAbove(6), reply)).isEqualTo(inBody);
        assertThat(shows(Field.json("two").contains("B"), reply)).isEqualTo(!inBody);
    }

    @Test
    void anUnclearOwnerNamesTheWiderScopeAndItsMember() {
        Bucket items = Bucket.group("items", "/items");
        Limit ofAccount = limit(rule().ownerUnclear(), BARE);
        Limit ofObject = limit(rule().blocks(items).mayBeWholeAccount(items), BARE);

        assertThat(ofAccount.wider()).isEqualTo(Scope.app().bucket("POST /items"));
        assertThat(ofAccount.member()).isEqualTo("a");
        assertThat(ofObject.wider()).isEqualTo(Scope.account("a"));
        assertThat(ofObject.member()).isEqualTo("items");
    }

    @Test
    void aBucketIsNamedByItsRouteItsAddressOrTheReply() {
        Bucket byAddress = Bucket.of(Address::lastSegment);

        assertThat(limit(rule().blocks(Bucket.eachOf("/items")), BARE).scope().bucket())
                .isEqualTo("POST /items");
        assertThat(limit(rule().blocks(byAddress), BARE).scope().bucket()).isEqualTo("items");
        assertThat(limit(rule().blocks(byAddress.namedBy(x -> "other")), BARE).holdsCall())
                .isFalse();
    }

    @Test
    void aFinderAddsLimitsOnAnyStatusAndRefusesNothing() {
        Platform platform = table(rule().finding(x -> List.of(new Rule.Found("found", x.now + 5_000))));

        assertThat(platform.read(ITEMS, OK, START))
                .hasToString("not refused [rule: WAIT for account \"a\", found until 2026-12-10T15:00:05Z]");
    }

    @Test
    void aSpentWindowBlocksOnAnyStatusButARedirectAndIsARefusalOnlyOnA429() {
        Platform platform = Platform.builder("p").window(STOP, window()).build();

        assertThat(IntStream.of(299, 300, 399, 400, 429)
                        .mapToObj(status -> platform.read(ITEMS, reply(status, "", "left: 0", "reset: 9"), START))
                        .map(verdict -> verdict.limits().size() + " " + verdict.refused()))
                .containsExactly("1 false", "0 false", "0 false", "1 false", "1 true");
        assertThat(limits(platform, reply(429, "", "left: 0")).get(0).until()).isEqualTo(START.plus(ofHours(1)));
    }

    @Test
    void aWindowCanBeLoweredOrReadOnlyWithASignal() {
        Reply reply = reply(200, "", "size: 10", "left: 8", "reset: 9");
        long reset = START.plusSeconds(9).toEpochMilli();

        assertThat(reading(window().limit(6), reply)).isEqualTo(new Reading(0, 6, 4, reset, true, 0));
        assertThat(reading(window().when(Field.header("size").is(10)), reply))
                .isEqualTo(new Reading(0, 10, 8, reset, true, 0));
        assertThat(reading(window().when(Field.header("size").is(11)), reply)).isNull();
    }

    @Test
    void retryAfterMakesASpentWindowsEndRelative() {
        Budget dated = Budget.reported(
                "dated", null, Field.header("left"), Field.header("reset").instant());
        String reset = "reset: " + (START.getEpochSecond() + 9);

        assertThat(reading(dated, reply(429, "", "left: 0", reset, "Retry-After: 5")))
                .isEqualTo(new Reading(0, 0, 0, START.plusSeconds(5).toEpochMilli(), true, 0));
        assertThat(reading(dated, reply(429, "", "left: 1", reset, "Retry-After: 5")))
                .isEqualTo(new Reading(0, 0, 1, START.plusSeconds(9).toEpochMilli(), false, 0));
    }

    @ParameterizedTest
    @CsvSource({
        "200, '', false",
        "200, {\"err, false",
        "200, {\"error\":1, false",
        "200, {\"data\":1, true",
        "200, [, true",
        "400, [, false"
    })
    void theStartOfASuccessIsEnoughOnceItShowsAnotherFirstField(int status, String start, boolean enough) {
        Reply.Body body = () -> reply(status, start).open(Json.LIMIT);

        assertThat(Platforms.META.hasSeenEnough(FEED, status, body)).isEqualTo(enough);
    }

    @Test
    void aStopThatHoldsTheCallGovernsALongerWaitAndAnotherBucketsLimit() {
        Platform platform = table(
                Rule.of("elsewhere", STOP).finding(x -> List.of(new Rule.Found("other", x.now + 9_000))),
                Rule.of("wait", WAIT).finding(x -> List.of(new Rule.Found("*", x.now + 5_000))),
                Rule.of("stop", STOP).finding(x -> List.of(new Rule.Found("POST /items", x.now + 1_000))));

        assertThat(platform.read(ITEMS, OK, START).governing().map(Limit::rule)).contains("stop");
    }

    @Test
    void rulesAndBudgetsPrintAsTheirNames() {
        assertThat(List.of(rule(), window())).hasToString("[rule, window]");
    }

    @Test
    void aPercentageCountsRequestsAndZeroIsAReading() {
        Budget usage = Budget.usage("usage", "used", x -> Budget.percent(0, ofSeconds(1)));

        assertThat(usage.isWeighted()).isFalse();
        assertThat(reading(usage, reply(200, "", "used: 0"))).isEqualTo(new Reading(0, 100, 100, 0, false, 1_000));
        assertThat(reading(usage, reply(400, ""))).isNull();
    }

    @Test
    void aBudgetCanPriceCallsAndBeCountedWithoutALimit() {
        Budget units = Budget.daily("units", UTC);
        Platform platform =
                Platform.builder("p").budgets(units.costing(address -> 7)).build();

        assertThat(units.isCounted()).isFalse();
        assertThat(units.alwaysCounted().isCounted()).isTrue();
        assertThat(platform.route(ITEMS).claims())
                .extracting(claim -> claim.counter() + " " + claim.cost())
                .containsExactly("units POST /items 7");
    }

    @Test
    void routesCanBeForEachHostAndIgnoreAVersion() {
        Platform platform = Platform.builder("p").perHost().ignoring("v\\d").build();

        assertThat(platform.route(Call.of("GET", "https://a.example/v1/items/v2"))
                        .buckets())
                .containsExactly("*", "a.example", "a.example GET /items/v2");
    }

    @Test
    void aSuccessIsLookedAtOnlyIfARuleOrABudgetCouldFindSomethingInIt() {
        Platform windowed = Platform.builder("p").window(WAIT, window()).build();

        assertThat(windowed.isQuiet(reply(299, "", "other: 1"))).isTrue();
        assertThat(windowed.isQuiet(reply(299, "", "left: 1"))).isFalse();
        assertThat(windowed.isQuiet(reply(300, ""))).isFalse();
        assertThat(windowed.bodyLimit(ITEMS, 399)).isZero();
        assertThat(windowed.bodyLimit(ITEMS, 400)).isEqualTo(Json.LIMIT);
        assertThat(table(rule().alsoInSuccess().when(Signal.route("/items"))).isQuiet(OK))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"299, 8388608, 1", "300, 65536, 0"})
    void onlyASuccessIsABatch(int status, int bodyLimit, int limits) {
        Call root = Call.of("POST", "https://a.example/");
        Platform platform = Platform.builder("p")
                .batches()
                .rules(rule().status(200).when(Signal.route("/items")))
                .build();
        Verdict verdict = platform.read(root, reply(status, "[{'code':429}]"), START);

        assertThat(platform.bodyLimit(root, status)).isEqualTo(bodyLimit);
        assertThat(verdict.limits()).hasSize(limits);
    }

    @ParameterizedTest
    @CsvSource({"399, 0", "400, 1"})
    void aBodyThatIsNoErrorIsReadOnlyIfItOpensWithTheRightField(int status, int limits) {
        Platform platform = Platform.builder("p")
                .successOpensWith("error")
                .rules(rule().anyStatus().when(Field.json("error").isPresent()))
                .build();

        assertThat(limits(platform, reply(status, "{'data':1,'error':1}"))).hasSize(limits);
        assertThat(limits(platform, reply(status, "{'error':1}"))).hasSize(1);
    }
}
