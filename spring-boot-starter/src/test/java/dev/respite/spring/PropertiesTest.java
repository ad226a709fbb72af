package dev.respite.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.respite.Guard;
import dev.respite.GuardListener;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import dev.respite.internal.config.Spelling;
import dev.respite.limit.Block;
import dev.respite.limit.Store;
import dev.respite.platform.Budget;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.platform.Rule;
import dev.respite.spring.internal.Guards;
import dev.respite.spring.internal.properties.RespiteProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.http.client.ClientHttpRequestFactoryBuilder;
import org.springframework.boot.http.client.JdkClientHttpRequestFactoryBuilder;

class PropertiesTest {
    private static final Call TWEET =
            Call.of("POST", "https://api.x.com/2/tweets").account("42");
    private static final Call VIDEOS = Call.of("GET", "https://www.googleapis.com/youtube/v3/videos");

    private final Boot boot = new Boot().module(false);

    @AfterEach
    void stop() {
        boot.close();
    }

    @Test
    void runsOnTheLineThatTheBuildChose() {
        assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("boot.version"));
    }

    @Test
    void startsWithNoApps() {
        assertThat(boot.start("other: 1").guards()).isEmpty();
    }

    @Test
    void makesAGuardOfEachApp() {
        boot.start("""
                respite:
                  apps:
                    x-prod: { platform: x, max-wait: 30s, observe-only: true }
                    videos: { platform: youtube, budgets: { units: 10 }, reserve-percent: 50 }
                """);
        assertThat(boot.guards()).containsOnlyKeys("x-prod", "videos");
        Guard videos = boot.guard("videos");
        assertThat(IntStream.range(0, 20)
                        .filter(i ->
                                videos.attempt(VIDEOS.background(), () -> "ok").isRight()))
                .hasSize(5);
        assertThat(IntStream.range(0, 20)
                        .filter(i -> videos.attempt(VIDEOS, () -> "ok").isRight()))
                .hasSize(5);
        assertThat(boot.guard("x-prod")
                        .attempt(TWEET, () -> Reply.of(429, Map.of(), ""))
                        .isRight())
                .isTrue();
    }

    @Test
    void aBatchJobCanSitOutAStop() {
        boot.start(
                "respite.apps.videos: { platform: youtube, budgets.units: 1, max-wait: 25h, wait-through-stops: true }");
        Guard videos = boot.guard("videos");
        videos.execute(VIDEOS, () -> "today");
        assertThat(videos.execute(VIDEOS, () -> "tomorrow")).isEqualTo("tomorrow");
        assertThat(boot.clock.instant()).isAfterOrEqualTo("2026-03-11T07:00:00Z");
    }

    @Test
    void guardsCloseWithTheContextAfterTheBeansThatMayStillPost() {
        List<String> sentAtShutdown = new ArrayList<>();
        AtomicReference<Guard> guard = new AtomicReference<>();
        boot.bean("drains", DisposableBean.class, () -> guard.get().attempt(TWEET, () -> sentAtShutdown.add("post")));
        guard.set(boot.start("respite.apps.x-prod.platform: x").guard("x-prod"));

        boot.close();

        assertThat(sentAtShutdown).containsExactly("post");
        assertThatIllegalStateException().isThrownBy(() -> guard.get().attempt(TWEET, () -> "late"));
    }

    @Test
    void ignoresCaseAndSpelling() {
        boot.variables(Map.of("RESPITE_APPS_XPROD_MAXWAIT", "2 Minutes", "RESPITE_SERVICE_HOST", "kubernetes"))
                .start("""
                respite:
                  store: MEMORY
                  apps:
                    x-prod: { Platform: " X ", max_wait: 1s }
                    videos: { platform: YouTube, reservePercent: 0, budgets: { UNITS: "10,000" } }
                    free: { platform: you-tube, budgets: { units: off } }
                """);
        assertThat(boot.guards()).containsOnlyKeys("x-prod", "videos", "free");
        assertThat(boot.get(RespiteProperties.class).apps().get("x-prod").maxWait())
                .hasMinutes(2);
        assertThat(boot.guard("videos").platform().budget("units").limit()).isEqualTo(10_000);
        assertThat(boot.guard("free").platform().budgets())
                .extracting(Budget::name)
                .doesNotContain("units");
    }

    @ParameterizedTest
    @CsvSource({"30s,PT30S", "' 30 S ',PT30S", "1h30m,PT90M", "1.5 sec,PT1.5S", "pt2m,PT2M", "0,PT0S", "2 days,PT48H"})
    void readsDurations(String text, Duration expected) {
        assertThat(Spelling.duration(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            apps: { a: { platform: twiter } }                           | respite.apps.a.platform        | linkedin, tiktok
            apps: { a: { max-wait: 1s } }                               | respite.apps.a.platform        | linkedin, tiktok
            apps: { a: x }                                              | respite.apps.a                 | platform, hosts, max-wait
            apps: { a: { platform: x, maxwiat: 1s } }                   | respite.apps.a.maxwiat         | platform, hosts, max-wait
            app: { a: { platform: x } }                                 | respite.app                    | apps, platforms, store
            apps: { a: { platform: x, max-wait: soon } }                | respite.apps.a.max-wait        | 30s
            apps: { a: { platform: x, max-wait: 30 } }                  | respite.apps.a.max-wait        | with its unit
            apps: { a: { platform: x, max-wait: PT-1S } }               | respite.apps.a.max-wait        | negative
            apps: { a: { platform: x, reserve-percent: 100 } }          | respite.apps.a.reserve-percent | 0 to 99
            apps: { a: { platform: x, reserve-percent: lots } }         | respite.apps.a.reserve-percent | whole number
            apps: { a: { platform: x, hosts: a b } }                    | respite.apps.a.hosts           | api.example.com
            apps: { a: { platform: youtube, budgets: { unit: 5 } } }    | respite.apps.a.budgets.unit    | units
            apps: { a: { platform: youtube, budgets: { units: 1.5 } } } | respite.apps.a.budgets.units   | whole number
            apps: { a: { platform: youtube, budgets: { units: 0 } } }   | respite.apps.a.budgets.units   | above zero
            apps: { clock: { platform: x } }                            | respite.apps.clock             | Another bean
            redis: { prefix: shop }                                     | respite.store                  | redis, or memory
            jdbc: { timeout: 1s }                                       | respite.store                  | jdbc, or memory
            apps: { a: { platform: x, tenant-weights: { b: 0 } } }      | respite.apps.a.tenant-weights.b | above zero
            store: disk                                                 | respite.store                  | memory, redis
            """)
    void namesTheBadPropertyAndWhatIsValid(String yaml, String property, String hint) {
        assertThat(boot.failure("respite: { " + yaml + " }")).contains("'" + property + "'", hint);
    }

    @ParameterizedTest
    @ValueSource(strings = {"XPROD_MAXWAIT", "X_PROD_MAX_WAIT", "XPROD_MAX_WAIT", "X_PROD_MAXWAIT"})
    void aVariableMayHaveItsUnderscoresAnywhere(String name) {
        boot.variables(Map.of("RESPITE_APPS_" + name, "2m"))
                .start("respite.apps.x-prod: { platform: x, max-wait: 1s }");
        assertThat(boot.guards()).containsOnlyKeys("x-prod");
        assertThat(boot.get(RespiteProperties.class).apps().get("x-prod").maxWait())
                .hasMinutes(2);
    }

    @Test
    void variablesAloneMakeAnApp() {
        boot.variables(Map.of(
                        "RESPITE_APPS_XPROD_PLATFORM", "x",
                        "RESPITE_APPS_XPROD_HOSTS_0", "127.0.0.1",
                        "RESPITE_APPS_XPROD_BUDGETS_APP_DAY", "7"))
                .start("other: 1");
        assertThat(boot.guard("xprod").platform().budget("app-day").limit()).isEqualTo(7);
        assertThat(boot.get(RespiteProperties.class).apps().get("xprod").hosts())
                .containsExactly("127.0.0.1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"RESPITE_APPS_VIDEOS_MAXWIAT", "RESPITE_APPS_X_PROD_PLATFORM"})
    void aVariableThatNothingReadsStopsTheStart(String name) {
        assertThat(boot.variables(Map.of(name, "x")).failure("respite.apps.videos.platform: youtube"))
                .contains("'" + name + "'");
    }

    @Test
    void aGuardUnderASecondBeanNameIsStillOneApp() {
        Guard own = Guard.builder(Platforms.X).build();
        boot.bean("own", Guard.class, own).bean("same", Guard.class, own).start("other: 1");
        assertThat(boot.get(Guards.class).of(TWEET.uri(), Map.of())).isSameAs(own);
    }

    @Test
    void aRequestFactoryBuilderBeanKeepsItsType() {
        var own = ClientHttpRequestFactoryBuilder.jdk();
        boot.bean("factories", JdkClientHttpRequestFactoryBuilder.class, own).start("other: 1");
        assertThat(boot.get("factories")).isSameAs(own);
    }

    @Test
    void theApplicationsBeansWin() {
        Store store = Store.inMemory();
        Guard own = Guard.builder(Platforms.META).name("own").build();
        List<Block> started = new ArrayList<>();
        boot.bean("store", Store.class, store)
                .bean("own", Guard.class, own)
                .bean(
                        "myX",
                        Platform.class,
                        Platforms.X.with(Rule.cap("x.teapot").status(418)))
                .bean(
                        "reader",
                        ReplyReader.class,
                        outcome -> outcome.equals("tea") ? Reply.of(418, Map.of(), "") : null)
                .bean("listener", GuardListener.class, new GuardListener() {
                    @Override
                    public void onBlockStarted(Block block) {
                        started.add(block);
                    }
                })
                .start("respite.apps: { x-prod: { platform: x }, own: { platform: meta } }");

        Block block = boot.guard("x-prod").attempt(TWEET, () -> "tea").getLeft();

        assertThat(block.until()).isEqualTo(boot.clock.instant().plus(Duration.ofHours(1)));
        assertThat(started).extracting(Block::rule).containsExactly("x.teapot");
        assertThat(Guard.builder(Platforms.X)
                        .name("x-prod")
                        .clock(boot.clock)
                        .store(store)
                        .build()
                        .check(TWEET))
                .isPresent();
        assertThat(boot.guard("own")).isSameAs(own);
    }

    @Test
    void theMetadataDescribesEveryProperty() throws IOException {
        String metadata = Files.readString(Path.of("src/main/resources/META-INF/spring-configuration-metadata.json"));
        Stream.of(RespiteProperties.class.getRecordComponents())
                .forEach(part -> assertThat(metadata).contains("\"respite." + part.getName() + '"'));
        Stream.of(RespiteProperties.Redis.class.getRecordComponents())
                .forEach(part -> assertThat(metadata).contains("\"respite.redis." + part.getName() + '"'));
    }
}
