package dev.respite.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.respite.BlockedException;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Response;
import dev.respite.testkit.UnreliableServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.ReactorClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.resources.ConnectionPoolMetrics;
import reactor.netty.resources.ConnectionProvider;

/** Spring's clients against replies that hang, and callers that give up. */
@Timeout(120)
class StallsTest {
    private static final Duration LONG = Duration.ofSeconds(20);
    private static final int POOL = 16;

    /** An unguarded WebClient loses about one connection in 5,000 such calls to races of its own. */
    private static final int LOST_UNGUARDED = 1;

    @AutoClose
    private final Boot boot = new Boot().module(false);

    private final Queue<Answer> script = new ConcurrentLinkedQueue<>();

    @AutoClose
    private final LoopbackServer server = LoopbackServer.start(
            boot.clock, request -> script.isEmpty() ? Response.of(200, "{\"id\":1}") : script.remove());

    private final Queue<ConnectionPoolMetrics> pools = new ConcurrentLinkedQueue<>();

    @AutoClose("dispose")
    private final ConnectionProvider pool = ConnectionProvider.builder("stalls")
            .maxConnections(POOL)
            .metrics(true, () -> (name, id, address, metrics) -> pools.add(metrics))
            .pendingAcquireMaxCount(-1)
            .build();

    private void start(String platform) {
        boot.start("respite.apps.api: { platform: " + platform + ", hosts: 127.0.0.1 }");
    }

    private WebClient webClient(ExchangeFilterFunction filter) {
        return boot.get(WebClient.Builder.class)
                .clientConnector(new ReactorClientHttpConnector(reactor.netty.http.client.HttpClient.create(pool)))
                .filter(filter)
                .build();
    }

    private WebClient webClient() {
        return webClient((request, next) -> next.exchange(request));
    }

    private static Mono<String> post(WebClient client, URI uri) {
        return client.post().uri(uri).bodyValue("hello").retrieve().bodyToMono(String.class);
    }

    private RestClient restClient(String kind, Duration readTimeout) {
        ClientHttpRequestFactory factory = switch (kind) {
            case "apache" -> {
                var apache = new HttpComponentsClientHttpRequestFactory();
                apache.setReadTimeout(readTimeout);
                yield apache;
            }
            case "jdk" -> {
                var jdk = new JdkClientHttpRequestFactory(HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build());
                jdk.setReadTimeout(readTimeout);
                yield jdk;
            }
            case "simple" -> {
                // HttpURLConnection cannot be closed during a read, so only its own timeout frees the connection.
                var simple = new SimpleClientHttpRequestFactory();
                simple.setReadTimeout(Duration.ofSeconds(2));
                yield simple;
            }
            default -> {
                var netty = new ReactorClientHttpRequestFactory(reactor.netty.http.client.HttpClient.create(pool));
                netty.setReadTimeout(readTimeout);
                yield netty;
            }
        };
        return boot.get(RestClient.Builder.class).requestFactory(factory).build();
    }

    private static String post(RestClient client, URI uri) {
        return client.post().uri(uri).body("hello").retrieve().body(String.class);
    }

    private static byte[] unfinished(String status, String start) {
        return ("HTTP/1.1 " + status + "\r\nContent-Length: 500\r\n\r\n" + start).getBytes(UTF_8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"apache", "jdk", "netty", "simple", "web"})
    void theHeadersOfAStalledRefusalStartItsBlock(String kind) throws Exception {
        start("x");
        script.add(Answer.stall(unfinished("429 Slow\r\nRetry-After: 60", "{")));
        URI uri = server.uri("/2/tweets");

        assertThatThrownBy(
                        kind.equals("web")
                                ? post(webClient(), uri)::block
                                : () -> post(restClient(kind, Duration.ofHours(1)), uri))
                .isInstanceOf(BlockedException.class);

        assertThat(boot.guard("api").blocks().get(0).until())
                .isEqualTo(boot.clock.instant().plusSeconds(60));
        assertThat(server.awaitNoStalls(LONG)).isZero();
    }

    @Test
    void anErrorThatBreaksBeforeItsFirstByteDoesNotEndAProbedBlock() {
        start("meta");
        Mono<String> post = post(webClient(), server.uri("/me/feed"));
        Response limit = Response.of(403, "{\"error\":{\"code\":4}}");
        script.add(limit);
        boot.clock.set(((BlockedException) catchThrowable(post::block)).block().until());
        script.add(Answer.raw(unfinished("403 No", "")));
        script.add(limit);

        assertThatThrownBy(post::block).isNotInstanceOf(BlockedException.class);

        assertThat(((BlockedException) catchThrowable(post::block)).block().until())
                .isEqualTo(boot.clock.instant().plusSeconds(600));
    }

    @ParameterizedTest
    @CsvSource({"http,200", "meta,200", "http,500"})
    void aCancelDuringAnAsynchronousFilterGivesTheConnectionBack(String platform, int status) throws Exception {
        start(platform);
        // More calls than the pool has connections, so that any which it loses stop a later one.
        for (int i = 0; i < 40; i++) {
            CountDownLatch replied = new CountDownLatch(1);
            WebClient client =
                    webClient((request, next) -> next.exchange(request).flatMap(response -> {
                        replied.countDown();
                        return Mono.never();
                    }));
            script.add(Response.of(status, "{\"id\":\"" + "x".repeat(500_000) + "\"}"));
            var subscription = post(client, server.uri("/posts")).subscribe();

            assertThat(replied.await(20, TimeUnit.SECONDS)).as("call %d", i).isTrue();
            subscription.dispose();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "meta"})
    void cancelsTimeoutsAndDropsLeaveAWebClientNoDuplicateAndNoConnection(String platform) throws Exception {
        start(platform);
        WebClient plain = webClient();
        WebClient filtered = webClient((request, next) -> next.exchange(request).delayElement(LONG));
        Random random = new Random(12);
        try (UnreliableServer unreliable = new UnreliableServer(boot.clock, 12)) {
            Flux.range(0, 400)
                    .flatMap(
                            post -> post(random.nextInt(4) > 0 ? plain : filtered, unreliable.uriOf(post))
                                    .timeout(Duration.ofMillis(random.nextBoolean() ? 1 + random.nextInt(15) : 300))
                                    .onErrorComplete(),
                            POOL)
                    .blockLast();

            assertThat(unreliable.duplicates()).isEmpty();
            assertThat(unreliable.published()).isGreaterThan(40);
            long deadline = System.nanoTime() + LONG.toNanos();
            while (connectionsInUse() > LOST_UNGUARDED && System.nanoTime() < deadline) {
                // Unguarded too, a cancelled body is read to its end, which a stalled one has only if the server hangs
                // up.
                unreliable.endStalls();
                Thread.sleep(10);
            }
            assertThat(pools).isNotEmpty();
            assertThat(connectionsInUse()).isLessThanOrEqualTo(LOST_UNGUARDED);
        }
    }

    private int connectionsInUse() {
        return pools.stream().mapToInt(ConnectionPoolMetrics::acquiredSize).sum();
    }

    @ParameterizedTest
    @ValueSource(strings = {"apache", "jdk", "netty"})
    void timeoutsAndDropsLeaveARestClientNoDuplicateAndNoConnection(String kind) throws Exception {
        start("meta");
        RestClient client = restClient(kind, Duration.ofMillis(300));
        var callers = Executors.newFixedThreadPool(5);
        try (UnreliableServer unreliable = new UnreliableServer(boot.clock, 12)) {
            for (int post = 0; post < 100; post++) {
                URI uri = unreliable.uriOf(post);
                var _ = callers.submit(() -> post(client, uri));
            }
            callers.shutdown();

            assertThat(callers.awaitTermination(90, TimeUnit.SECONDS)).isTrue();
            assertThat(unreliable.duplicates()).isEmpty();
            assertThat(unreliable.published()).isGreaterThan(20);
            assertThat(unreliable.forgottenConnections(LONG)).isZero();
        } finally {
            callers.shutdownNow();
        }
    }
}
