package dev.respite.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;

class OperationsTest {
    private static final Call TWEET = Call.of("POST", "https://api.x.com/2/tweets");
    private static final Call VIDEOS = Call.of("GET", "https://www.googleapis.com/youtube/v3/videos");
    private static final Reply REFUSAL = Reply.of(429, Map.of(), "");
    private static final String APPS = """
            respite.apps:
              x-prod: { platform: x, max-wait: 90s }
              videos: { platform: youtube, budgets: { units: 100 } }
            management.endpoints.web.exposure.include: respite, health
            management.endpoint.health.show-details: always
            """;

    private final Boot boot = new Boot();

    @AfterEach
    void stop() {
        boot.close();
    }

    private void refuse(int from, int to) {
        IntStream.range(from, to).forEach(i -> {
            boot.guard("x-prod").attempt(TWEET.account("user" + i), () -> REFUSAL);
            boot.guard("x-prod").attempt(TWEET.account("user" + i), () -> "never sent");
        });
    }

    /** The JVM's own meters come with its first collection. */
    private static List<String> ids(MeterRegistry meters) {
        return meters.getMeters().stream()
                .map(meter -> meter.getId().toString())
                .filter(id -> !id.contains("jvm."))
                .toList();
    }

    private HttpResponse<String> http(String method, String path, String json) throws Exception {
        URI uri = URI.create("http://127.0.0.1:" + boot.property("local.server.port") + "/actuator/" + path);
        HttpRequest request = HttpRequest.newBuilder(uri)
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(json))
                .build();
        return HttpClient.newHttpClient().send(request, BodyHandlers.ofString());
    }

    @Test
    void metersCountWhatHappenedAndDoNotGrowWithAccounts() {
        MeterRegistry meters = boot.start(APPS).get(MeterRegistry.class);
        Counter unexplained = meters.get("respite.calls.refused")
                .tag("rule", "x.unexplained-429")
                .counter();
        refuse(0, 10);
        List<String> forTen = ids(meters);
        refuse(10, 50_000);

        assertThat(ids(meters)).containsExactlyInAnyOrderElementsOf(forTen);
        assertThat(unexplained.count()).isEqualTo(50_000);
        assertThat(meters.get("respite.calls.sent")
                        .tag("app", "x-prod")
                        .counter()
                        .count())
                .isEqualTo(50_000);
        assertThat(meters.get("respite.calls.held")
                        .tag("app", "x-prod")
                        .counter()
                        .count())
                .isEqualTo(50_000);
        assertThat(meters.get("respite.blocks.live")
                        .tags("app", "x-prod", "scope", "account")
                        .gauge()
                        .value())
                .isEqualTo(50_000);

        boot.guard("x-prod").execute(TWEET.account("user1"), () -> "ok");
        assertThat(meters.get("respite.calls.waited")
                        .tag("app", "x-prod")
                        .timer()
                        .totalTime(TimeUnit.SECONDS))
                .isEqualTo(60);
        boot.guard("x-prod").execute(TWEET.account("other"), () -> new SdkResponse());
        assertThat(meters.get("respite.replies.unread")
                        .tags("app", "x-prod", "type", SdkResponse.class.getName())
                        .counter()
                        .count())
                .isEqualTo(1);
        boot.guard("videos").execute(Call.of("GET", "https://www.googleapis.com/youtube/v3/videos"), () -> "ok");
        assertThat(meters.get("respite.budget.left")
                        .tags("app", "videos", "budget", "units")
                        .gauge()
                        .value())
                .isEqualTo(99);
    }

    static class OwnGuards {
        @Bean
        Guard counted(@Qualifier("respiteMeters") GuardCustomizer meters) {
            GuardBuilder builder = Guard.builder(Platforms.X).name("counted");
            meters.customize("counted", builder);
            return builder.build();
        }

        @Bean
        Guard uncounted() {
            return Guard.builder(Platforms.X).name("uncounted").build();
        }
    }

    @Test
    void anOwnGuardHasCountersThatCountOrNone() {
        MeterRegistry meters = boot.with(OwnGuards.class).start(APPS).get(MeterRegistry.class);
        boot.guard("counted").attempt(TWEET, () -> REFUSAL);

        assertThat(meters.get("respite.calls.refused")
                        .tags("app", "counted", "rule", "x.unexplained-429")
                        .counter()
                        .count())
                .isEqualTo(1);
        assertThat(meters.find("respite.calls.refused").tag("app", "uncounted").counters())
                .isEmpty();
    }

    @Test
    void theEndpointPagesAndFiltersButIsReadOnly() throws Exception {
        boot.web().start(APPS);
        refuse(0, 3);

        assertThat(http("GET", "respite", "").body()).contains("\"x-prod\"", "\"blocks\":3");
        assertThat(http("GET", "respite/x-prod?size=2&page=1", "").body())
                .contains("\"total\":3", "user2", "2026-03-10T15:01:00Z")
                .doesNotContain("user0", "user1");
        assertThat(http("GET", "respite/x-prod?account=user1", "").body())
                .contains("user1")
                .doesNotContain("user0", "user2");
        assertThat(http("GET", "respite/x-prod?scope=app", "").body()).doesNotContain("user0");
        assertThat(http("GET", "respite/videos?bucket=units", "").body()).contains("\"left\":100");
        assertThat(http("GET", "respite/x-prod?size=5000", "").statusCode()).isEqualTo(400);
        assertThat(http("GET", "respite/unknown", "").statusCode()).isEqualTo(400);
        assertThat(http("POST", "respite/x-prod", "{\"duration\":\"1h\"}").statusCode())
                .isEqualTo(405);
        assertThat(http("DELETE", "respite/x-prod", "").statusCode()).isEqualTo(405);
    }

    @Test
    void theEndpointShowsEachLinesLengthAndEnd() throws Exception {
        boot.web().start(APPS);
        Guard videos = boot.guard("videos");
        IntStream.range(0, 250).forEach(i -> videos.attempt(VIDEOS.job("job" + i), () -> "ok"));

        // 100 went today, 100 have a turn tomorrow, and 50 the day after.
        assertThat(http("GET", "respite/videos", "").body()).contains("\"length\":150", "\"endsAt\":\"2026-03-12T07:");
        assertThat(http("GET", "respite/videos?scope=account", "").body()).doesNotContain("length");
    }

    @Test
    void anOperatorHoldsOneTenantAndIsToldThatTheHoldIsLocal() throws Exception {
        boot.web().start(APPS + "management.endpoint.respite.access: unrestricted");
        Guard guard = boot.guard("x-prod");

        assertThat(http("POST", "respite/x-prod", "{\"tenant\":\"acme\",\"duration\":\"1h\"}")
                        .body())
                .contains("\"tenant\":\"acme\"", "\"shared\":false", "this instance only");
        assertThat(guard.check(TWEET.tenant("acme"))).isPresent();
        assertThat(guard.check(TWEET.tenant("other"))).isEmpty();
        assertThat(http("GET", "respite/x-prod?scope=Tenant", "").body()).contains("acme");
        assertThat(http("GET", "respite/x-prod?scope=account", "").body()).doesNotContain("acme");
        assertThat(http("POST", "respite/x-prod", "{\"tenant\":\"a\",\"account\":\"1\",\"duration\":\"1h\"}")
                        .statusCode())
                .isEqualTo(400);
        assertThat(http("DELETE", "respite/x-prod?tenant=acme", "").body()).contains("\"released\":true");
        assertThat(guard.check(TWEET.tenant("acme"))).isEmpty();
    }

    @Test
    void theEndpointShowsWhatATenantHasUsed() throws Exception {
        boot.web().start(APPS);
        IntStream.range(0, 10)
                .forEach(i -> boot.guard("videos").attempt(VIDEOS.tenant(i < 7 ? "acme" : "other"), () -> "ok"));

        assertThat(http("GET", "respite/videos?tenant=acme", "").body())
                .contains("\"tenant\":\"acme\"", "\"used\":7")
                .doesNotContain("other");
        assertThat(boot.get(MeterRegistry.class)
                        .get("respite.budget.left")
                        .tags("app", "videos", "budget", "units")
                        .gauge()
                        .value())
                .isEqualTo(90);
    }

    @Test
    void aHoldOnASharedStoreIsNotCalledLocal(@TempDir Path folder) throws Exception {
        boot.web().dataSource().start(APPS + """
                management.endpoint.respite.access: unrestricted
                respite.store: jdbc
                respite.jdbc.timeout: 30s
                spring.datasource.url: jdbc:sqlite:%s
                """.formatted(folder.resolve("app.db")));

        assertThat(http("POST", "respite/x-prod", "{\"duration\":\"1h\"}").body())
                .contains("\"shared\":true")
                .doesNotContain("note");
        boot.close();
    }

    @Test
    void metersDoNotGrowWithTenants() {
        MeterRegistry meters = boot.start(APPS).get(MeterRegistry.class);
        IntConsumer callAndHold = i -> {
            boot.guard("x-prod").attempt(TWEET.tenant("tenant" + i).account("user" + i), () -> "ok");
            boot.guard("x-prod")
                    .hold(Scope.tenant("tenant" + i), boot.clock.instant().plusSeconds(60));
        };
        callAndHold.accept(0);
        List<String> forOne = ids(meters);
        IntStream.range(1, 500).forEach(callAndHold);

        assertThat(ids(meters)).containsExactlyInAnyOrderElementsOf(forOne);
        assertThat(meters.get("respite.blocks.live")
                        .tags("app", "x-prod", "scope", "tenant")
                        .gauge()
                        .value())
                .isEqualTo(500);
    }

    @Test
    void anOperatorHoldsAndReleasesWhileHealthStaysUp() throws Exception {
        boot.web().start(APPS + """
                management.endpoint.respite.access: unrestricted
                """);
        refuse(0, 1);

        assertThat(http("POST", "respite/x-prod", "{}").statusCode()).isEqualTo(400);
        assertThat(http("POST", "respite/x-prod", "{\"duration\":\"1h\"}").body())
                .contains("2026-03-10T16:00:00Z");
        assertThat(boot.guard("x-prod").check(TWEET).map(Block::rule)).contains("operator");
        HttpResponse<String> health = http("GET", "health", "");
        assertThat(health.statusCode()).isEqualTo(200);
        assertThat(health.body())
                .contains("\"respite\"", "\"rule\":\"operator\"")
                .doesNotContain("user0", "DOWN");

        assertThat(http("DELETE", "respite/x-prod", "").body()).contains("\"released\":true");
        assertThat(boot.guard("x-prod").check(TWEET)).isEmpty();
        assertThat(http("POST", "respite/x-prod", "{\"account\":\"7\",\"until\":\"2026-03-10T18:00:00+02:00\"}")
                        .statusCode())
                .isEqualTo(200);
        assertThat(boot.guard("x-prod").check(TWEET.account("7")).map(Block::until))
                .contains(Instant.parse("2026-03-10T16:00:00Z"));
    }

    record SdkResponse() {}
}
