package dev.respite.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.respite.Guard;
import dev.respite.config.InvalidConfigException;
import dev.respite.config.RespiteConfig;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Boot's binder and core's must read a file alike, so each test runs on both. */
@ParameterizedClass(name = "with Spring: {0}")
@ValueSource(booleans = {true, false})
class YamlRulesTest {
    private static final Call TWEET =
            Call.of("POST", "https://api.x.com/2/tweets").account("42");
    private static final Call READ =
            Call.of("GET", "https://api.x.com/2/users/me").account("42");

    private final Boot boot = new Boot().module(false);

    private final Map<String, Guard> guards = new HashMap<>();
    private final boolean spring;

    YamlRulesTest(boolean spring) {
        this.spring = spring;
    }

    private Map<String, Guard> load(String yaml) {
        if (spring) {
            guards.putAll(boot.start(yaml).guards());
        } else {
            RespiteConfig config = RespiteConfig.parse(yaml);
            config.apps()
                    .forEach(app ->
                            guards.put(app, config.guard(app).clock(boot.clock).build()));
        }
        return guards;
    }

    private String failure(String yaml) {
        return spring
                ? boot.failure(yaml)
                : catchThrowableOfType(InvalidConfigException.class, () -> load(yaml))
                        .getMessage();
    }

    @AfterEach
    void stop() {
        boot.close();
    }

    private Guard x(String changes) {
        return load("respite: { apps: { a: { platform: x } }, platforms: { x: { " + changes + " } } }")
                .get("a");
    }

    private Duration wait(Block block) {
        return Duration.between(boot.clock.instant(), block.until());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            { header: X-Wait, unit: minutes }                       | PT7M
            { header: x-wait, unit: Seconds, rounded-down: true }   | PT8S
            { json: error.wait_ms, unit: milliseconds }             | PT2.5S
            { json: error.at, unit: epoch }                         | PT1M
            { after: 90s }                                          | PT90S
            { midnight: america/los_angeles }                       | PT16H
            """)
    void addsARuleWithEachKindOfTime(String until, Duration expected) {
        Guard guard = x("""
                rules: [{ id: x.mine, status: "403, 409", routes: POST /2/tweets, kind: stop, scope: app, until: %s,
                  when: [{ json: error.code, is: [7, busy] }, { header: x-wait, above: 0 }] }]""".formatted(until));
        Map<String, List<String>> headers = Map.of("x-wait", List.of("7"));
        String body = "{\"error\":{\"code\":7,\"wait_ms\":2500,\"at\":%d}}"
                .formatted(boot.clock.instant().getEpochSecond() + 60);

        assertThat(guard.attempt(READ, () -> Reply.of(403, headers, body)).isRight())
                .as("another route")
                .isTrue();
        assertThat(guard.attempt(TWEET, () -> Reply.of(400, headers, body)).isRight())
                .as("another status")
                .isTrue();
        assertThat(guard.attempt(TWEET, () -> Reply.of(403, Map.of(), body)).isRight())
                .as("no header")
                .isTrue();
        assertThat(guard.attempt(TWEET, () -> Reply.of(403, headers, "{}")).isRight())
                .as("no field")
                .isTrue();
        Block block = guard.attempt(TWEET, () -> Reply.of(409, headers, body)).getLeft();

        assertThat(block)
                .extracting(Block::rule, Block::kind, Block::scope)
                .containsExactly("x.mine", Kind.STOP, Scope.app());
        assertThat(wait(block)).isEqualTo(expected);
    }

    @Test
    void overridesWhatIsStatedAndKeepsTheRest() {
        Block block = x("rules: [{ id: X.Unexplained_429, scope: account, guess: { first: 3m, ceiling: 1h } }]")
                .attempt(TWEET, () -> Reply.of(429, Map.of(), ""))
                .getLeft();
        assertThat(block)
                .extracting(Block::rule, Block::kind, Block::scope)
                .containsExactly("x.unexplained-429", Kind.WAIT, Scope.account("42"));
        assertThat(wait(block)).hasMinutes(3);
    }

    @Test
    void switchesOffReplacesAndOrdersRules() {
        Guard guard = x("""
                rules: [{ id: x.unexplained-429, enabled: false },
                  { id: http.unavailable, replace: true, status: 502, kind: cap, refusal: false },
                  { id: x.first, status: 418, when: [{ json: detail, contains: harmless }], kind: look-alike },
                  { id: x.second, status: 418, kind: wait }]""");
        assertThat(guard.attempt(TWEET, () -> Reply.of(429, Map.of(), "")).isRight())
                .isTrue();
        assertThat(guard.attempt(TWEET, () -> Reply.of(418, Map.of(), "{\"detail\":\"Quite Harmless\"}"))
                        .isRight())
                .isTrue();
        assertThat(guard.attempt(READ, () -> Reply.of(418, Map.of(), ""))
                        .getLeft()
                        .rule())
                .isEqualTo("x.second");
        assertThat(guard.attempt(TWEET, () -> Reply.of(502, Map.of(), "")).isRight())
                .isTrue();
        assertThat(guard.check(TWEET).map(this::wait)).contains(Duration.ofHours(1));
    }

    @Test
    void definesAWholePlatformAndAVariant() {
        load("""
                respite:
                  apps:
                    shop: { platform: shop }
                    trial: { platform: shop-trial }
                  platforms:
                    shop-trial:
                      base: shop
                      budgets:
                        daily: { limit: 1, midnight: UTC, scope: app }
                    shop:
                      hosts: "*.shop.example"
                      routes: ["/stores/:name/**"]
                      windows:
                        calls: { limit: x-limit, remaining: x-left, reset: { header: x-reset, unit: seconds } }
                      budgets:
                        writes: { limit: 2, window: 1m, group: { name: writes, routes: ["POST /**"] } }
                """);
        Guard shop = guards.get("shop");
        Call write = Call.of("POST", "https://eu.shop.example/orders").account("a");
        assertThat(shop.platform().serves(write.uri())).isTrue();
        assertThat(IntStream.range(0, 5)
                        .filter(i -> shop.attempt(write, () -> "ok").isRight()))
                .hasSize(2);
        assertThat(shop.check(write.account("b"))).isEmpty();
        assertThat(IntStream.range(0, 5)
                        .filter(i ->
                                guards.get("trial").attempt(write, () -> "ok").isRight()))
                .hasSize(1);

        Reply last = Reply.of(200, Map.of("x-left", List.of("0"), "x-reset", List.of("40")), "");
        assertThat(shop.attempt(Call.of("GET", "https://eu.shop.example/stores/north/stock"), () -> last)
                        .isRight())
                .isTrue();
        assertThat(shop.check(Call.of("GET", "https://eu.shop.example/stores/south/stock"))
                        .map(this::wait))
                .contains(Duration.ofSeconds(40));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rules: [{ status: 403, kind: wait }]                               | rules[0].id           | missing
            rules: [{ id: x.typo, enabled: false }]                            | rules[0].id           | x.unexplained-429
            rules: [{ id: x.typo, scope: app }]                                | rules[0].kind         | x.unexplained-429
            rules: [{ id: x.typo, kind: stop }]                                | rules[0]              | status or when
            rules: [{ id: r, status: 4, kind: wait }]                          | rules[0].status       | 200 to 999
            rules: [{ id: r, status: 403, kind: pause }]                       | rules[0].kind         | wait, stop, cap, look-alike
            rules: [{ id: r, status: 403, kind: wait, scop: app }]             | rules[0].scop         | scope
            rules: [{ id: r, kind: wait, when: [{ is: 1 }] }]                  | rules[0].when[0]      | header and json
            rules: [{ id: r, kind: wait, when: { header: h } }]                | rules[0].when         | list
            rules: [{ id: r, kind: wait, when: [{ header: a b }] }]            | rules[0].when[0].header | header name
            rules: [{ id: x.unexplained-429, until: { header: h } }]           | rules[0].until.unit   | seconds
            rules: [{ id: x.unexplained-429, until: { after: 99d } }]          | rules[0].until.after  | 35 days
            rules: [{ id: x.unexplained-429, until: { midnight: Mars } }]      | rules[0].until.midnight | America/Los_Angeles
            rules: [{ id: x.unexplained-429, until: 5m }]                      | rules[0].until        | after
            rules: [{ id: x.unexplained-429, kind: cap }]                      | rules[0].kind         | replace
            rules: [{ id: x.unexplained-429 }, { id: x.unexplained-429 }]      | rules[0].id           | twice
            rules: { x.unexplained-429: { enabled: false } }                   | rules                 | list
            windows: { w: { remaining: left } }                                | windows.w.reset       | missing
            budgets: { b: { limit: 5 } }                                       | budgets.b             | window and midnight
            budgets: { b: { limit: 1.5, window: 1m } }                         | budgets.b.limit       | whole number
            budgets: { b: { limit: 5, window: 60 } }                           | budgets.b.window      | with its unit
            per-host: maybe                                                    | per-host              | true, false
            hosts: example.com                                                 | hosts                 | respite.apps.<name>.hosts
            """)
    void aFaultyEntryStopsTheStartAndNamesTheField(String yaml, String field, String hint) {
        assertThat(failure("respite.platforms.x: { " + yaml + " }"))
                .contains("'respite.platforms.x." + field + "'", hint);
    }

    @Test
    void aTenantsWeightSetsItsShare() {
        Guard guard = load("""
                respite.apps.a:
                  platform: youtube
                  budgets.units: 100
                  tenant-weights: { Big@example.com: 3 }
                """).get("a");
        Call videos = Call.of("GET", "https://www.googleapis.com/youtube/v3/videos");
        Map<String, Integer> sent = new HashMap<>();
        for (int round = 0; round < 100; round++) {
            for (String tenant : List.of("big@example.com", "small")) {
                guard.attempt(videos.tenant(tenant), () -> sent.merge(tenant, 1, Integer::sum));
            }
        }
        assertThat(sent.get("big@example.com")).as("of %s", sent).isGreaterThan(sent.get("small") + 10);
    }

    @Test
    void changesToAMisspeltPlatformAreNotLost() {
        assertThat(failure("""
                respite:
                  apps: { a: { platform: youtube } }
                  platforms: { yuotube: { rules: [{ id: mine, status: 418, kind: wait }] } }
                """)).contains("'respite.platforms.yuotube.hosts'", "youtube");
    }

    @Test
    void countsEachTargetAndLoginOnItsOwn() {
        Guard guard = x("""
                budgets: { rooms: { limit: 1, window: 1m, group: { name: rooms, routes: [/rooms/:room] }, target: { fields: room } } },
                rules: [{ id: login, status: 423, kind: wait, target: { fields: [email, user], login: true } }]""");
        Call room = Call.of("POST", "https://api.x.com/rooms/a");
        Call login = Call.of("POST", "https://api.x.com/login?user=Ann");

        assertThat(guard.attempt(room, () -> Reply.of(200, Map.of(), "")).isRight())
                .isTrue();
        Block block = guard.attempt(login, () -> Reply.of(423, Map.of(), "")).getLeft();

        assertThat(guard.check(room)).isPresent();
        assertThat(guard.check(Call.of("POST", "https://api.x.com/rooms/b"))).isEmpty();
        assertThat(block.scope().bucket()).matches("POST /login for #[0-9a-f]{24}");
        assertThat(guard.check(login.target("ann"))).isPresent();
        assertThat(guard.check(login.target("bob"))).isEmpty();
    }
}
