package dev.respite.internal.rules;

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
import dev.respite.internal.parse.JsonValues;
import dev.respite.platform.Basis;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each part that the platforms' tables are made of, in a table of its own. */
class TablePartsTest extends Scenario {
    private static final Reply BARE = reply(429, "");

    private static RuleSpec rule() {
        return RuleSpec.of("rule", WAIT);
    }

    private static PlatformSpec table(RuleSpec... rules) {
        return new TableBuilder("p").rules(rules).build();
    }

    private static BudgetSpec window() {
        return BudgetSpec.reported(
                "window",
                ReplyField.header("size"),
                ReplyField.header("left"),
                ReplyField.header("reset").in(SECONDS));
    }

    private static List<Limit> limits(PlatformSpec platform, Reply reply) {
        return platform.stateless.read(ITEMS, reply, START.toEpochMilli()).limits();
    }

    private static Limit limit(RuleSpec rule, Reply reply) {
        return limits(table(rule), reply).get(0);
    }

    private static Duration waitOf(RuleSpec rule, Reply reply) {
        return Duration.between(START, limit(rule, reply).until());
    }

    private static boolean shows(Condition signal, Reply reply) {
        return limit(rule().when(signal), reply).rule().equals("rule");
    }

    private static List<Integer> statusesOf(RuleSpec rule) {
        PlatformSpec platform = table(rule.when(Condition.route("/items")));
        return IntStream.of(200, 299, 300, 399, 400, 499, 500, 999, 1000)
                .filter(status -> !limits(platform, reply(status, "")).isEmpty())
                .boxed()
                .toList();
    }

    private static Reading reading(BudgetSpec budget, Reply reply) {
        PlatformSpec platform = new TableBuilder("p").budgets(budget).build();
        return platform.stateless
                .read(ITEMS, reply, START.toEpochMilli())
                .reading(platform.stateless.route(ITEMS).claims().get(0));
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
        assertThat(waitOf(RuleSpec.of("rule", STOP), BARE)).hasMinutes(5);
        assertThat(limit(RuleSpec.of("rule", STOP), BARE).ceilingMillis())
                .isEqualTo(ofHours(1).toMillis());
        assertThat(waitOf(rule().guessing(ofHours(2)), BARE)).hasHours(2);
        assertThat(waitOf(RuleSpec.cap("rule"), retryAfter(5))).hasHours(1);
        assertThat(waitOf(RuleSpec.cap("rule").with(RuleSpec.Trait.PROBE_FIRST), retryAfter(5)))
                .hasHours(1);
    }

    @Test
    void aStatedTimeKeepsTheRulesGuessButACalendarGuessesAMinute() {
        Reply justAfterMidnight = reply(429, "", "Date: Thu, 10 Dec 2026 00:01:00 GMT");

        assertThat(waitOf(rule().until(ReplyField.header("wait").in(SECONDS)), BARE))
                .hasSeconds(1);
        assertThat(waitOf(rule().until(EndTime.midnight(UTC)), justAfterMidnight))
                .hasMinutes(1);
    }

    @Test
    void aChosenGuessOutlastsACalendarEvenAsAFallback() {
        Reply justAfterMidnight = reply(429, "", "Date: Thu, 10 Dec 2026 00:01:00 GMT");
        EndTime timing = ReplyField.json("in")
                .in(SECONDS)
                .or(ReplyField.header("at").instant())
                .or(EndTime.midnight(UTC));

        assertThat(waitOf(rule().until(timing), justAfterMidnight)).hasMinutes(1);
        assertThat(waitOf(rule().guessing(ofSeconds(7)).until(timing), justAfterMidnight))
                .hasSeconds(7);
        assertThat(limit(rule().until(timing), BARE).basis()).isEqualTo(Basis.CALENDAR);
        assertThat(limit(rule().until(timing), reply(429, "{'in':5}")).basis()).isEqualTo(Basis.STATED);
    }

    @Test
    void timingsCanBeFixedRoundedOrTriedInTurn() {
        EndTime either =
                ReplyField.header("in").in(SECONDS).or(ReplyField.header("at").instant());
        Reply at = reply(429, "", "at: " + (START.getEpochSecond() + 9));

        assertThat(waitOf(rule().until(EndTime.after(ofMillis(1))), BARE)).hasMillis(1);
        assertThat(waitOf(rule().until(EndTime.after(ofDays(35))), BARE)).hasDays(35);
        assertThat(waitOf(rule().until(either), reply(429, "", "in: 5"))).hasSeconds(5);
        assertThat(waitOf(rule().until(either.roundedDown()), reply(429, "", "in: 5")))
                .hasSeconds(6);
        assertThat(waitOf(rule().until(either.roundedDown()), at)).hasSeconds(10);
        assertThat(waitOf(rule().until(either.once().roundedDown()), reply(429, "", "in: 5")))
                .hasSeconds(6);
        assertThat(waitOf(rule().until(ReplyField.json("text").inWords(true)), reply(429, "{'text':'in 2 minutes'}")))
                .hasMinutes(3);
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void signalsOfTheBodyAndOfHeadersCombine(boolean inBody, boolean inHeader) {
        Reply reply = reply(429, inBody ? "{'one':7}" : "{'two':'b'}", inHeader ? "one: 8" : "one: 7");
        Condition body = ReplyField.json("one").is(7);
        Condition header = ReplyField.header("one").isAbove(7);

        assertThat(shows(body.and(header), reply)).isEqualTo(inBody && inHeader);
        assertThat(shows(header.and(body), reply)).isEqualTo(inBody && inHeader);
        assertThat(shows(body.or(header), reply)).isEqualTo(inBody || inHeader);
        assertThat(shows(header.or(body), reply)).isEqualTo(inBody || inHeader);
        assertThat(shows(body.negate(), reply)).isEqualTo(!inBody);
        assertThat(shows(body.or(ReplyField.json("two").is("a", "B")), reply)).isTrue();
        assertThat(shows(ReplyField.json("one").isPresent(), reply)).isEqualTo(inBody);
        assertThat(shows(ReplyField.json("one").isAbove(6), reply)).isEqualTo(inBody);
        assertThat(shows(ReplyField.json("two").contains("B"), reply)).isEqualTo(!inBody);
    }

    @Test
    void anUnclearOwnerNamesTheWiderScopeAndItsMember() {
        BucketSpec items = BucketSpec.group("items", "/items");
        Limit ofAccount = limit(rule().ownerUnclear(), BARE);
        Limit ofObject = limit(rule().blocks(items).mayBeWholeAccount(items), BARE);

        assertThat(ofAccount.wider()).isEqualTo(Scope.app().bucket("POST /items"));
        assertThat(ofAccount.member()).isEqualTo("a");
        assertThat(ofObject.wider()).isEqualTo(Scope.account("a"));
        assertThat(ofObject.member()).isEqualTo("items");
    }

    @Test
    void aBucketIsNamedByItsRouteItsAddressOrTheReply() {
        BucketSpec byAddress = BucketSpec.of((address, route) -> address.lastSegment());

        assertThat(limit(rule().blocks(BucketSpec.eachOf("/items")), BARE)
                        .scope()
                        .bucket())
                .isEqualTo("POST /items");
        assertThat(limit(rule().blocks(byAddress), BARE).scope().bucket()).isEqualTo("items");
        assertThat(limit(rule().blocks(byAddress.namedBy(x -> "other")), BARE).holdsCall())
                .isFalse();
    }

    @Test
    void aFinderAddsLimitsOnAnyStatusAndRefusesNothing() {
        PlatformSpec platform = table(rule().finding(x -> List.of(new RuleSpec.Found("found", x.now() + 5_000))));

        assertThat(platform.stateless.read(ITEMS, OK, START.toEpochMilli()))
                .hasToString("not refused [rule: WAIT for account \"a\", found until 2026-12-10T15:00:05Z]");
    }

    @Test
    void aSpentWindowBlocksOnAnyStatusButARedirectAndIsARefusalOnlyOnA429() {
        PlatformSpec platform = new TableBuilder("p").window(STOP, window()).build();

        assertThat(IntStream.of(299, 300, 399, 400, 429)
                        .mapToObj(status -> platform.stateless.read(
                                ITEMS, reply(status, "", "left: 0", "reset: 9"), START.toEpochMilli()))
                        .map(verdict -> verdict.limits().size() + " " + verdict.refused()))
                .containsExactly("1 false", "0 false", "0 false", "1 false", "1 true");
        assertThat(limits(platform, reply(429, "", "left: 0")).get(0).until()).isEqualTo(START.plus(ofHours(1)));
    }

    @Test
    void aWindowIsReadAsStatedWhateverItsCapOrOnlyWithASignal() {
        Reply reply = reply(200, "", "size: 10", "left: 8", "reset: 9");
        long reset = START.plusSeconds(9).toEpochMilli();

        assertThat(reading(window().limit(6), reply)).isEqualTo(new Reading(0, 10, 8, reset, true, 0));
        assertThat(reading(window().when(ReplyField.header("size").is(10)), reply))
                .isEqualTo(new Reading(0, 10, 8, reset, true, 0));
        assertThat(reading(window().when(ReplyField.header("size").is(11)), reply))
                .isNull();
    }

    @Test
    void retryAfterMakesASpentWindowsEndRelative() {
        BudgetSpec dated = BudgetSpec.reported(
                "dated",
                null,
                ReplyField.header("left"),
                ReplyField.header("reset").instant());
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
        "200, {\"d, true",
        "200, {\"edges\":1, true",
        "200, { \"data\":1, true",
        "200, {\"\\u0065rror\":1, false",
        "200, [, true",
        "400, [, false"
    })
    void theStartOfASuccessIsEnoughOnceItShowsAnotherFirstField(int status, String start, boolean enough) {
        Reply.Body body = () -> reply(status, start).open(JsonValues.LIMIT);

        assertThat(PlatformSpec.of(Platforms.META).stateless.hasSeenEnough(FEED, status, body))
                .isEqualTo(enough);
    }

    @Test
    void aStopThatHoldsTheCallGovernsALongerWaitAndAnotherBucketsLimit() {
        PlatformSpec platform = table(
                RuleSpec.of("elsewhere", STOP).finding(x -> List.of(new RuleSpec.Found("other", x.now() + 9_000))),
                RuleSpec.of("wait", WAIT).finding(x -> List.of(new RuleSpec.Found("*", x.now() + 5_000))),
                RuleSpec.of("stop", STOP).finding(x -> List.of(new RuleSpec.Found("POST /items", x.now() + 1_000))));

        assertThat(platform.stateless
                        .read(ITEMS, OK, START.toEpochMilli())
                        .governing()
                        .map(Limit::rule))
                .contains("stop");
    }

    @Test
    void rulesAndBudgetsPrintAsTheirNames() {
        assertThat(List.of(rule(), window())).hasToString("[rule, window]");
    }

    @Test
    void aPercentageCountsRequestsAndZeroIsAReading() {
        BudgetSpec usage = BudgetSpec.usage("usage", "used", x -> Reading.percent(0, ofSeconds(1)));

        assertThat(usage.isWeighted()).isFalse();
        assertThat(reading(usage, reply(200, "", "used: 0"))).isEqualTo(new Reading(0, 100, 100, 0, false, 1_000));
        assertThat(reading(usage, reply(400, ""))).isNull();
    }

    @Test
    void aBudgetCanPriceCallsAndBeCountedWithoutALimit() {
        BudgetSpec units = BudgetSpec.daily("units", UTC);
        PlatformSpec platform =
                new TableBuilder("p").budgets(units.costing(address -> 7)).build();

        assertThat(platform.stateless.route(ITEMS).claims())
                .extracting(claim -> claim.count() + " " + claim.bucket() + " " + claim.cost(ITEMS))
                .containsExactly("units POST /items 7");
    }

    @Test
    void routesCanBeForEachHostAndIgnoreAVersion() {
        PlatformSpec platform = new TableBuilder("p").perHost().ignoring("v\\d").build();

        assertThat(platform.stateless
                        .route(Call.of("GET", "https://a.example/v1/items/v2"))
                        .buckets())
                .containsExactly("*", "a.example", "a.example GET /items/v2", "GET /items/v2");
    }

    @Test
    void aSuccessIsLookedAtOnlyIfARuleOrABudgetCouldFindSomethingInIt() {
        PlatformSpec windowed = new TableBuilder("p").window(WAIT, window()).build();

        assertThat(windowed.stateless.isQuiet(reply(299, "", "other: 1"))).isTrue();
        assertThat(windowed.stateless.isQuiet(reply(299, "", "left: 1"))).isFalse();
        assertThat(windowed.stateless.isQuiet(reply(300, ""))).isFalse();
        assertThat(windowed.stateless.bodyLimit(ITEMS, 399)).isZero();
        assertThat(windowed.stateless.bodyLimit(ITEMS, 400)).isEqualTo(JsonValues.LIMIT);
        assertThat(table(rule().alsoInSuccess().when(Condition.route("/items")))
                        .stateless
                        .isQuiet(OK))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"299, 8388608, 1", "300, 65536, 0"})
    void onlyASuccessIsABatch(int status, int bodyLimit, int limits) {
        Call root = Call.of("POST", "https://a.example/");
        PlatformSpec platform = new TableBuilder("p")
                .batching(PlatformSpec.of(Platforms.META).batching)
                .rules(rule().status(200).when(Condition.route("/items")))
                .build();
        Verdict verdict = platform.stateless.read(root, reply(status, "[{'code':429}]"), START.toEpochMilli());

        assertThat(platform.stateless.bodyLimit(root, status)).isEqualTo(bodyLimit);
        assertThat(verdict.limits()).hasSize(limits);
    }

    @ParameterizedTest
    @CsvSource({"399, 0", "400, 1"})
    void aBodyThatIsNoErrorIsReadOnlyIfItOpensWithTheRightField(int status, int limits) {
        PlatformSpec platform = new TableBuilder("p")
                .successOpensWith("error")
                .rules(rule().anyStatus().when(ReplyField.json("error").isPresent()))
                .build();

        assertThat(limits(platform, reply(status, "{'data':1,'error':1}"))).hasSize(limits);
        assertThat(limits(platform, reply(status, "{'error':1}"))).hasSize(1);
    }
}
