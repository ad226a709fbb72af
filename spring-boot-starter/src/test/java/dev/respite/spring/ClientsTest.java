package dev.respite.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.spring.internal.Guards;
import dev.respite.spring.internal.actuator.RespiteEndpoint;
import dev.respite.spring.internal.clients.SpringReplyReader;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Request;
import dev.respite.testkit.Response;
import io.github.resilience4j.retry.RetryRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.InputStreamResource;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.HttpEntity;
import org.springframework.http.HttpMethod;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.BufferingClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.MultipartBodyBuilder;
import org.springframework.http.client.ReactorClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ExchangeFilterFunctions;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import org.springframework.web.service.annotation.PostExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** Real clients against a loopback server that counts what it received. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClientsTest {
    private static final String TOKEN = "Bearer canary-7f3a";
    private static final Response OK = Response.of(200, "done");
    private static final Response THROTTLED = Response.of(429, "slow down").withHeader("Retry-After", "5");

    private final Boot boot = new Boot().module(false);
    private final List<Request> received = new CopyOnWriteArrayList<>();
    private final List<Answer> script = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> timeUp = new CompletableFuture<>();
    private LoopbackServer server;

    enum Client {
        /** Boot picks Apache's client, since it is on the class path. */
        REST_CLIENT,
        REST_TEMPLATE,
        OWN_APACHE,
        OWN_BUFFERED_APACHE,
        OWN_JDK,
        OWN_NETTY,
        OWN_URL_CONNECTION,
        WEB_CLIENT
    }

    @BeforeAll
    void start() {
        server = LoopbackServer.start(boot.clock, request -> {
            received.add(request);
            if (request.uri().getPath().equals("/api/moved")) {
                return Response.of(302, "").withHeader("Location", "/api/new");
            }
            return script.isEmpty() ? OK : script.remove(0);
        });
        boot.bean(
                "own",
                Guard.class,
                Guard.builder(Platforms.HTTP)
                        .name("own")
                        .clock(boot.clock)
                        .timer(wait -> timeUp)
                        .build());
        boot.start("""
                respite.apps:
                  api: { platform: http, hosts: 127.0.0.1/api/, max-wait: 30s }
                  meta: { platform: meta, hosts: 127.0.0.1/meta/ }
                  one: { platform: http, hosts: 127.0.0.1/shared/ }
                  two: { platform: shop, hosts: 127.0.0.1/shared/ }
                respite.platforms.shop.budgets.calls: { limit: 10, window: 1h, scope: app }
                """);
    }

    @AfterAll
    void stop() {
        boot.close();
        server.close();
    }

    @BeforeEach
    void reset() {
        boot.clock.advance(Duration.ofDays(2));
        boot.waits.clear();
        received.clear();
        script.clear();
    }

    private void answer(Answer... answers) {
        script.addAll(List.of(answers));
    }

    private long posts() {
        return received.stream()
                .filter(request -> request.method().equals("POST"))
                .count();
    }

    /** Each client adds its token as applications do: in an interceptor or a filter of its own, after the starter's. */
    private ResponseEntity<String> send(Client client, HttpMethod method, String path, String body) {
        URI uri = server.uri(path);
        if (client == Client.WEB_CLIENT) {
            WebClient.RequestBodySpec request = webClient().method(method).uri(uri);
            return (body == null ? request : request.bodyValue(body))
                    .retrieve()
                    .toEntity(String.class)
                    .block();
        }
        if (client == Client.REST_TEMPLATE) {
            RestTemplate template = boot.restTemplate();
            template.getInterceptors().add((request, bytes, next) -> {
                request.getHeaders().set("Authorization", TOKEN);
                return next.execute(request, bytes);
            });
            return template.exchange(uri, method, new HttpEntity<>(body), String.class);
        }
        RestClient.RequestBodySpec request = builder(client)
                .requestInterceptor((each, bytes, next) -> {
                    each.getHeaders().set("Authorization", TOKEN);
                    return next.execute(each, bytes);
                })
                .build()
                .method(method)
                .uri(uri);
        return (body == null ? request : request.body(body)).retrieve().toEntity(String.class);
    }

    private ResponseEntity<String> post(Client client, String path) {
        return send(client, HttpMethod.POST, path, "hello");
    }

    private RestClient.Builder builder(Client client) {
        RestClient.Builder builder = boot.get(RestClient.Builder.class);
        return switch (client) {
            case OWN_APACHE -> builder.requestFactory(new HttpComponentsClientHttpRequestFactory());
            case OWN_BUFFERED_APACHE ->
                builder.clone()
                        .apply(same -> same.requestFactory(
                                new BufferingClientHttpRequestFactory(new HttpComponentsClientHttpRequestFactory())));
            case OWN_JDK -> builder.requestFactory(new JdkClientHttpRequestFactory(jdk()));
            case OWN_NETTY ->
                builder.requestFactory(new ReactorClientHttpRequestFactory(
                        reactor.netty.http.client.HttpClient.create().followRedirect(true)));
            case OWN_URL_CONNECTION ->
                RestClient.builder()
                        .requestFactory(
                                boot.get(GuardedRequestFactories.class).wrap(new SimpleClientHttpRequestFactory()));
            default -> builder;
        };
    }

    private static HttpClient jdk() {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NORMAL)
                .build();
    }

    private WebClient webClient() {
        return boot.get(WebClient.Builder.class)
                .codecs(codecs -> codecs.defaultCodecs().maxInMemorySize(-1))
                .filter((request, next) -> next.exchange(ClientRequest.from(request)
                                .header("Authorization", TOKEN)
                                .build())
                        .subscribeOn(Schedulers.boundedElastic()))
                .build();
    }

    @ParameterizedTest
    @EnumSource
    void waitsAndSendsTheSameRequestAgain(Client client) {
        answer(THROTTLED);
        assertThat(post(client, "/api/posts").getBody()).isEqualTo("done");
        assertThat(boot.waits).containsExactly(Duration.ofSeconds(5));
        assertThat(received).hasSize(2).allSatisfy(request -> {
            assertThat(request.body()).isEqualTo("hello");
            assertThat(request.headers().get("Authorization")).containsExactly(TOKEN);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aLongWaitIsSentOnceAndHoldsBackThatTokenAlone(Client client) {
        for (HttpMethod method : List.of(HttpMethod.POST, HttpMethod.GET)) {
            answer(Response.of(429, "").withHeader("Retry-After", "900"));
            assertThatThrownBy(() -> send(client, method, "/api/posts", null)).isInstanceOf(BlockedException.class);
            assertThatThrownBy(() -> send(client, method, "/api/posts", null)).isInstanceOf(BlockedException.class);
        }
        assertThat(received).extracting(Request::method).containsExactly("POST", "GET");
        Call call = Call.of("POST", server.uri("/api/posts"));
        assertThat(boot.guard("api").check(call.accountFromToken(TOKEN))).isPresent();
        assertThat(boot.guard("api").check(call)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aPostThatMayHaveTakenEffectIsSentOnce(Client client) {
        Map<String, List<Answer>> cases = Map.of(
                "/api/dropped", List.of(Answer.drop()),
                "/api/unavailable", List.of(Response.of(503, "").withHeader("Retry-After", "1")),
                "/api/redirected", List.of(Response.of(303, "").withHeader("Location", "/api/result"), THROTTLED),
                "/meta/17841/media_publish",
                        List.of(Response.of(403, "{\"error\":{\"code\":4,\"error_subcode\":2207051}}")));
        cases.forEach((path, answers) -> {
            reset();
            post(client, "/api/warm-up");
            received.clear();
            script.addAll(answers);
            Throwable failure = catchThrowable(() -> post(client, path));
            assertThat(failure instanceof BlockedException)
                    .as(path + " is not offered for sending again")
                    .isFalse();
            assertThat(received)
                    .as(path)
                    .filteredOn(request -> request.uri().getPath().equals(path))
                    .hasSize(1);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aReadFollowsItsRedirect(Client client) {
        assertThat(send(client, HttpMethod.GET, "/api/moved", null).getBody()).isEqualTo("done");
    }

    @ParameterizedTest
    @EnumSource
    void theCallerGetsEveryByte(Client client) {
        String large = "{\"data\":\"" + "0123456789".repeat(100_000) + "\"}";
        answer(Response.of(200, large), Response.of(400, large), Response.of(200, ""));
        assertThat(post(client, "/meta/me/feed").getBody()).isEqualTo(large);
        assertThat(new SpringReplyReader()
                        .read(catchThrowable(() -> post(client, "/meta/me/feed")))
                        .body())
                .isEqualTo(large);
        assertThat(post(client, "/meta/me/feed").getBody()).isNull();
    }

    @ParameterizedTest
    @EnumSource
    void aRefusalInsideASuccessIsFound(Client client) {
        answer(Response.of(200, "{\"error\":{\"code\":4,\"message\":\"" + "x".repeat(20_000) + "\"}}"));
        assertThatThrownBy(() -> post(client, "/meta/me/feed"))
                .isInstanceOfSatisfying(
                        BlockedException.class,
                        e -> assertThat(e.block().scope()).isEqualTo(Scope.app().bucket("graph")));
    }

    @ParameterizedTest
    @EnumSource
    void insideAGuardedLambdaItSendsOnceAndCanBeTheProbe(Client client) {
        Guard guard = boot.guard("api");
        Call call = Call.of("POST", server.uri("/api/posts")).account("42");
        answer(Response.of(429, ""));
        Block block = guard.attempt(call, () -> post(client, "/api/posts")).getLeft();
        assertThat(block.scope().account()).isEqualTo("42");
        boot.clock.set(block.until());
        assertThat(guard.attempt(call, () -> post(client, "/api/posts")).get().getBody())
                .isEqualTo("done");
        assertThat(posts()).isEqualTo(2);
        assertThat(boot.waits).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void noTokenIsEmitted(Client client) {
        var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.respite");
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        logger.addAppender(log);
        logger.setLevel(Level.TRACE);
        List<Object> emitted = new CopyOnWriteArrayList<>();
        boot.get(RetryRegistry.class).retry("api").getEventPublisher().onEvent(emitted::add);
        try {
            answer(Answer.drop(), THROTTLED, Response.of(429, TOKEN).withHeader("Retry-After", "900"));
            assertThatThrownBy(() -> post(client, "/api/posts?access_token=canary-7f3a"))
                    .isNotInstanceOf(BlockedException.class);
            emitted.add(catchThrowable(() -> post(client, "/api/posts?access_token=canary-7f3a")));
        } finally {
            logger.detachAppender(log);
            logger.setLevel(null);
        }
        log.list.forEach(event ->
                emitted.add(event.getFormattedMessage() + ThrowableProxyUtil.asString(event.getThrowableProxy())));
        boot.get(MeterRegistry.class).getMeters().stream()
                .filter(meter -> meter.getId().getName().startsWith("respite"))
                .forEach(meter -> emitted.add(meter.getId()));
        emitted.add(new RespiteEndpoint(boot.get(Guards.class)).app("api", null, null, null, null, null, null));
        assertThat(emitted.toString()).contains("http.retry-after").doesNotContain("canary");
    }

    @ParameterizedTest
    @EnumSource(names = {"OWN_JDK", "WEB_CLIENT"})
    void callsOfNoAppOrOfSeveralAreUntouched(Client client) {
        for (String path : List.of("/other", "/shared/posts")) {
            answer(THROTTLED);
            Reply reply = new SpringReplyReader().read(catchThrowable(() -> post(client, path)));
            assertThat(reply.body()).isEqualTo("slow down");
        }
        assertThat(posts()).isEqualTo(2);
    }

    @Test
    void anUploadIsStreamedAndNotSentTwice() {
        RestClient client = builder(Client.REST_CLIENT).build();
        for (String path : List.of("/other", "/api/media")) {
            InputStreamResource upload = new InputStreamResource(new ByteArrayInputStream("video".getBytes(UTF_8)));
            answer(THROTTLED);
            assertThatThrownBy(() -> client.post()
                            .uri(server.uri(path))
                            .body(upload)
                            .retrieve()
                            .toBodilessEntity())
                    .isInstanceOf(path.equals("/other") ? RestClientResponseException.class : BlockedException.class);
        }
        answer(THROTTLED);
        assertThatThrownBy(() -> webClient()
                        .post()
                        .uri(server.uri("/api/stream"))
                        .body(Flux.just("vi", "deo"), String.class)
                        .retrieve()
                        .toBodilessEntity()
                        .block())
                .isInstanceOf(BlockedException.class);
        assertThat(received).hasSize(3).allSatisfy(request -> {
            assertThat(request.body()).isEqualTo("video");
            assertThat(request.header("Transfer-Encoding")).contains("chunked");
        });
    }

    @Test
    void aValueThatWritingUsesUpIsNotSentTwice() {
        MultipartBodyBuilder streamed = new MultipartBodyBuilder();
        streamed.asyncPart("media", Flux.just("video"), String.class);
        for (Object value : List.of(
                new InputStreamResource(new ByteArrayInputStream("video".getBytes(UTF_8))),
                DefaultDataBufferFactory.sharedInstance.wrap("video".getBytes(UTF_8)),
                streamed.build())) {
            reset();
            answer(THROTTLED);
            assertThatThrownBy(() -> upload(value)).isInstanceOf(BlockedException.class);
            assertThat(received).hasSize(1);
        }
        MultipartBodyBuilder held = new MultipartBodyBuilder();
        held.part("media", new ByteArrayResource("video".getBytes(UTF_8)));
        answer(THROTTLED);
        upload(held.build());
        assertThat(received).hasSize(3).allMatch(request -> request.body().contains("video"));
    }

    private void upload(Object value) {
        webClient()
                .post()
                .uri(server.uri("/api/media"))
                .bodyValue(value)
                .retrieve()
                .toBodilessEntity()
                .block();
    }

    @Test
    void apacheFollowsAReadsRedirectButLeavesTheLimitBehindItToTheGuard() {
        answer(Response.of(429, "").withHeader("Retry-After", "31"));
        assertThatThrownBy(() -> send(Client.REST_CLIENT, HttpMethod.GET, "/api/moved", null))
                .isInstanceOf(BlockedException.class);
        assertThat(received).extracting(request -> request.uri().getPath()).containsExactly("/api/moved", "/api/new");
    }

    @Test
    void apacheStillRepeatsAReadWhoseConnectionWasDropped() {
        answer(Answer.drop());
        assertThat(send(Client.REST_CLIENT, HttpMethod.GET, "/api/posts", null).getBody())
                .isEqualTo("done");
    }

    @Test
    void aWrittenBodyForAnotherHostIsSentAsOftenAsWithoutTheStarter() throws IOException {
        ClientHttpRequestFactory bare = new HttpComponentsClientHttpRequestFactory();
        for (var factory : List.of(bare, boot.get(GuardedRequestFactories.class).wrap(bare))) {
            reset();
            answer(Response.of(503, "").withHeader("Retry-After", "1"));
            var request = factory.createRequest(server.uri("/other"), HttpMethod.POST);
            request.getBody().write("hello".getBytes(UTF_8));
            request.execute().close();
            assertThat(received).extracting(Request::body).containsExactly("hello");
        }
    }

    @Test
    void aMutatedClientKeepsItsGuardNextToTheWire() {
        WebClient web = boot.get(WebClient.Builder.class)
                .build()
                .mutate()
                .filter(ExchangeFilterFunctions.basicAuthentication("alice", "secret"))
                .build();
        RestClient rest = builder(Client.REST_CLIENT)
                .build()
                .mutate()
                .requestFactory(new JdkClientHttpRequestFactory(jdk()))
                .build();
        Response refusal = Response.of(429, "").withHeader("Retry-After", "900");
        answer(refusal, refusal);
        URI uri = server.uri("/api/posts");

        assertThatThrownBy(
                        () -> web.post().uri(uri).retrieve().toBodilessEntity().block())
                .isInstanceOf(BlockedException.class);
        assertThat(boot.guard("api").check(Call.of("POST", uri)))
                .as("only alice is blocked")
                .isEmpty();
        assertThatThrownBy(() -> rest.post().uri(uri).retrieve().toBodilessEntity())
                .isInstanceOf(BlockedException.class);
    }

    @Test
    void aStreamingSuccessIsHandedOverAsSoonAsItsOpeningIsKnown() {
        Sinks.Many<String> chunks = Sinks.many().unicast().onBackpressureBuffer();
        DisposableServer meta = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) -> response.sendString(chunks.asFlux()))
                .bindNow();
        try {
            chunks.tryEmitNext("{\"data\":[\n");
            List<String> lines = webClient()
                    .get()
                    .uri("http://127.0.0.1:" + meta.port() + "/meta/live_comments")
                    .retrieve()
                    .bodyToFlux(String.class)
                    .doOnNext(line -> {
                        chunks.tryEmitNext("]}");
                        chunks.tryEmitComplete();
                    })
                    .collectList()
                    .block(Duration.ofSeconds(20));
            assertThat(lines).containsExactly("{\"data\":[", "]}");
        } finally {
            meta.disposeNow();
        }
    }

    @Test
    void afterAWaitAWebClientGoesOnInReactorsScheduler() {
        List<String> threads = new CopyOnWriteArrayList<>();
        var netty = new ReactorClientHttpConnector();
        answer(THROTTLED);
        boot.get(WebClient.Builder.class)
                .clientConnector((method, uri, write) -> {
                    threads.add(Thread.currentThread().getName());
                    return netty.connect(method, uri, write);
                })
                .build()
                .get()
                .uri(server.uri("/api/posts"))
                .retrieve()
                .toBodilessEntity()
                .block();
        assertThat(threads).hasSize(2).last().asString().startsWith("parallel-");
    }

    @Test
    void aFaultInReadingTheReplyDoesNotFailTheCall() {
        Clock overflowing = Clock.fixed(Instant.MAX, ZoneOffset.UTC);
        Call call = Call.of("POST", server.uri("/meta/me/feed"));
        assertThat(SpringReplyReader.needsMark(boot.guard("meta"), call, Reply.of(200, Map.of(), "{}"), overflowing))
                .as("annotations are told to leave it alone")
                .isTrue();
    }

    interface Posts {
        @PostExchange("/shared/posts")
        String post(
                @RequestAttribute(RespiteAttributes.ACCOUNT) long account,
                @RequestAttribute(RespiteAttributes.PRIORITY) String priority,
                @RequestBody String text);
    }

    @Test
    void attributesNameTheAppAccountPriorityAndCost() {
        RestClient client = builder(Client.REST_CLIENT)
                .baseUrl(server.uri("/").toString())
                .defaultRequest(request ->
                        request.attribute(RespiteAttributes.APP, "TWO").attribute(RespiteAttributes.COST, 3))
                .build();
        Posts api = HttpServiceProxyFactory.builderFor(RestClientAdapter.create(client))
                .build()
                .createClient(Posts.class);
        answer(Response.of(429, "").withHeader("Retry-After", "900"));

        assertThatThrownBy(() -> api.post(42, "normal", "a")).hasMessageContaining("account \"42\"");
        boot.clock.advance(Duration.ofHours(2));
        api.post(7, "Background", "b");
        api.post(7, "background", "c");
        assertThatThrownBy(() -> api.post(7, "background", "d")).hasMessageContaining("budget.calls");
        api.post(7, "normal", "e");
        assertThatThrownBy(() -> api.post(7, "urgent", "f")).hasMessageContaining("normal or background");
        assertThatThrownBy(() -> webClient()
                        .get()
                        .uri(server.uri("/other"))
                        .attribute(RespiteAttributes.APP, "three")
                        .retrieve()
                        .toBodilessEntity()
                        .block())
                .hasMessageContaining("api, meta, one, two");

        assertThat(received).extracting(Request::body).containsExactly("a", "b", "c", "e");
    }

    @Test
    void aConnectorThatHidesItsRedirectsResendsNoWrite() {
        WebClient client = WebClient.builder()
                .clientConnector(new JdkClientHttpConnector(jdk()))
                .apply(boot.get(GuardedWebClients.class)::guard)
                .build();
        answer(Response.of(303, "").withHeader("Location", "/api/result"), THROTTLED);
        assertThatThrownBy(() -> client.post()
                        .uri(server.uri("/api/posts"))
                        .bodyValue("a")
                        .retrieve()
                        .toBodilessEntity()
                        .block())
                .isInstanceOf(WebClientResponseException.TooManyRequests.class);
        assertThat(posts()).isEqualTo(1);
    }

    @Test
    void discardedResponsesGiveTheirConnectionBack() {
        var pool = reactor.netty.resources.ConnectionProvider.create("one", 1);
        WebClient client = boot.get(WebClient.Builder.class)
                .clientConnector(new ReactorClientHttpConnector(reactor.netty.http.client.HttpClient.create(pool)))
                .build();
        RestClient blocking = builder(Client.REST_CLIENT).build();
        Response large = Response.of(429, "x".repeat(500_000)).withHeader("Retry-After", "5");
        try {
            for (int i = 0; i < 8; i++) {
                // Or the guard would learn a slow rate from so many refusals, and hold the calls back.
                boot.clock.advance(Duration.ofDays(2));
                answer(large, OK, large, OK);
                assertThat(client.get()
                                .uri(server.uri("/api/a"))
                                .retrieve()
                                .bodyToMono(String.class)
                                .block(Duration.ofSeconds(20)))
                        .isEqualTo("done");
                assertThat(blocking.get().uri(server.uri("/api/a")).retrieve().body(String.class))
                        .isEqualTo("done");
            }
        } finally {
            pool.dispose();
        }
    }

    @Test
    void aBrokenBodyFailsForTheCaller() {
        answer(Answer.raw("HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{\"id\":".getBytes(UTF_8)));
        assertThatThrownBy(() -> post(Client.WEB_CLIENT, "/meta/me/feed")).hasRootCauseInstanceOf(IOException.class);
        assertThat(posts()).isEqualTo(1);
    }

    @Test
    void aWaitingWebClientHoldsNoThreadAndCanBeCancelled() {
        boot.guard("own").attempt(Call.of("GET", server.uri("/slow")), () -> Reply.of(429, THROTTLED.headers(), ""));
        var subscription = boot.get(WebClient.Builder.class)
                .build()
                .get()
                .uri(server.uri("/slow"))
                .attribute(RespiteAttributes.APP, "own")
                .retrieve()
                .toBodilessEntity()
                .subscribe();
        assertThat(timeUp.getNumberOfDependents())
                .as("it waits, and this thread is free")
                .isPositive();

        subscription.dispose();
        boot.clock.advance(Duration.ofSeconds(5));
        timeUp.complete(null);

        assertThat(post(Client.WEB_CLIENT, "/other").getBody()).isEqualTo("done");
        assertThat(received).extracting(Request::method).containsExactly("POST");
    }
}
