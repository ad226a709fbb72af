package dev.respite.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.BlockedException;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Response;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import io.github.resilience4j.common.retry.configuration.RetryConfigCustomizer;
import io.github.resilience4j.retry.annotation.Retry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Resilience4j's annotations around real clients. A platform's wait is 10 ms here, and the user's own interval a day. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(60)
class AnnotationsTest {
    private static final Response THROTTLED = Response.of(429, "").withHeader("Retry-After", "0.01");
    private static final Response CAP = Response.of(403, "{\"error\":{\"code\":4}}");

    private final Boot boot = new Boot().with(Service.class);
    private final List<Answer> script = new CopyOnWriteArrayList<>();
    private final AtomicInteger sent = new AtomicInteger();
    private LoopbackServer server;
    private Service service;

    static class Service {
        @Retry(name = "meta")
        @CircuitBreaker(name = "meta")
        public Object plain(Callable<?> call) throws Exception {
            return call.call();
        }

        @Retry(name = "meta")
        @CircuitBreaker(name = "meta")
        public CompletionStage<?> stage(Supplier<CompletionStage<?>> call) {
            return call.get();
        }

        @Retry(name = "meta")
        @CircuitBreaker(name = "meta")
        public Mono<?> mono(Mono<?> call) {
            return call;
        }

        @Retry(name = "listed")
        public Object listed(Callable<?> call) throws Exception {
            return call.call();
        }

        @Retry(name = "watched")
        @CircuitBreaker(name = "watched")
        public Object watched(Callable<?> call) throws Exception {
            return call.call();
        }
    }

    enum Style {
        ENTITY,
        MAP_ENTITY,
        EXCEPTION,
        STAGE,
        MONO,
        MONO_ENTITY
    }

    @BeforeAll
    void start() {
        server = LoopbackServer.start(boot.clock, request -> {
            sent.addAndGet(request.method().equals("POST") ? 1 : 0);
            return script.isEmpty() ? Response.of(200, "{}") : script.remove(0);
        });
        service = boot.bean(
                        "customizer",
                        RetryConfigCustomizer.class,
                        RetryConfigCustomizer.of("meta", config -> config.maxAttempts(4)))
                .start("""
                respite.apps:
                  meta: { platform: meta, hosts: 127.0.0.1/guarded/ }
                  listed: { platform: meta }
                  watched: { platform: meta, observe-only: true }
                resilience4j.retry.instances:
                  meta: { wait-duration: 1d }
                  watched: { max-attempts: 1 }
                  listed:
                    wait-duration: 1ms
                    retry-exceptions: [java.io.IOException, org.springframework.web.client.RestClientResponseException]
                """)
                .get(Service.class);
    }

    @AfterAll
    void stop() {
        boot.close();
        server.close();
    }

    @BeforeEach
    void reset() {
        boot.clock.advance(Duration.ofDays(2));
        boot.get(CircuitBreakerRegistry.class).circuitBreaker("meta").reset();
        script.clear();
        sent.set(0);
    }

    private State state(String app) {
        return boot.get(CircuitBreakerRegistry.class).circuitBreaker(app).getState();
    }

    private RestClient.ResponseSpec post(String path) {
        var following = java.net.http.HttpClient.newBuilder()
                .followRedirects(java.net.http.HttpClient.Redirect.NORMAL)
                .build();
        return boot.get(RestClient.Builder.class)
                .requestFactory(new JdkClientHttpRequestFactory(following))
                .build()
                .post()
                .uri(server.uri(path))
                .attribute(RespiteAttributes.ACCOUNT, "42")
                .body("hello")
                .retrieve();
    }

    /** The result or the exception of one annotated call. */
    private Object call(Style style, String path) {
        WebClient.RequestHeadersSpec<?> web = boot.get(WebClient.Builder.class)
                .build()
                .post()
                .uri(server.uri(path))
                .attribute(RespiteAttributes.ACCOUNT, "42")
                .bodyValue("hello");
        try {
            return switch (style) {
                case ENTITY ->
                    service.plain(() -> post(path)
                            .onStatus(status -> true, (request, response) -> {})
                            .toEntity(String.class));
                case MAP_ENTITY ->
                    service.plain(() -> post(path)
                            .onStatus(status -> true, (request, response) -> {})
                            .toEntity(Map.class));
                case EXCEPTION -> service.plain(() -> post(path).toEntity(String.class));
                case STAGE ->
                    service.stage(() -> web.retrieve().toEntity(String.class).toFuture())
                            .toCompletableFuture()
                            .join();
                case MONO -> service.mono(web.retrieve().toEntity(String.class)).block();
                case MONO_ENTITY ->
                    service.mono(web.exchangeToMono(response -> response.toEntity(byte[].class)))
                            .block();
            };
        } catch (Exception e) {
            return NestedExceptionUtils.getMostSpecificCause(e);
        }
    }

    private void answer(Response... responses) {
        Stream.of(responses).forEach(response -> script.add(response.withHeader("Content-Type", "application/json")));
    }

    @ParameterizedTest
    @EnumSource
    void aThrottleIsRetriedAfterThePlatformsWait(Style style) {
        answer(THROTTLED, THROTTLED, THROTTLED, Response.of(201, "{}"));
        assertThat(call(style, "/me/feed"))
                .isInstanceOfSatisfying(
                        ResponseEntity.class,
                        entity -> assertThat(entity.getStatusCode().value()).isEqualTo(201));
        assertThat(sent).hasValue(4);
    }

    @ParameterizedTest
    @EnumSource
    void aCapOpensTheBreakerUntilItEnds(Style style) {
        answer(CAP);
        call(style, "/me/feed");
        boot.clock.advance(Duration.ofMinutes(4));
        assertThat(call(style, "/me/feed")).isInstanceOf(CallNotPermittedException.class);
        assertThat(sent).hasValue(1);
        boot.clock.advance(Duration.ofMinutes(1));
        answer(Response.of(200, "{}"));
        assertThat(call(style, "/me/feed")).isInstanceOf(ResponseEntity.class);
    }

    @ParameterizedTest
    @EnumSource
    void otherFailuresAreNotRetried(Style style) {
        answer(Response.of(500, "{}"));
        script.add(Answer.drop());
        call(style, "/me/feed");
        call(style, "/me/feed");
        assertThat(sent).hasValue(2);
    }

    @ParameterizedTest
    @EnumSource
    void aroundAGuardedClientSendsAreNotMultiplied(Style style) {
        IntStream.range(0, 20).forEach(i -> answer(THROTTLED));
        assertThat(call(style, "/guarded/feed")).isInstanceOf(BlockedException.class);
        assertThat(sent).hasValue(4);
    }

    @ParameterizedTest
    @EnumSource
    void oneAccountsBlockLeavesTheAppsBreakerClosed(Style style) {
        for (String error : List.of("\"code\":17", "\"code\":4,\"error_subcode\":2207051")) {
            reset();
            answer(Response.of(403, "{\"error\":{" + error + "}}"));
            call(style, "/guarded/media_publish");
            assertThat(call(style, "/guarded/media_publish")).isInstanceOf(BlockedException.class);
            assertThat(sent).hasValue(1);
            assertThat(state("meta")).isEqualTo(State.CLOSED);
        }
    }

    @Test
    void aThrottleAfterARedirectIsNotRetriedEvenIfItsExceptionIsListed() {
        answer(Response.of(303, "").withHeader("Location", "/result"), THROTTLED);
        assertThatThrownBy(() -> service.listed(() -> post("/guarded/feed").toBodilessEntity()))
                .isInstanceOf(RestClientResponseException.class);
        assertThat(sent).hasValue(1);
    }

    @Test
    void listedExceptionsAreRetriedUnlessTheyAreCaps() {
        answer(Response.of(500, ""), CAP);
        assertThatThrownBy(() -> service.listed(() -> post("/me/feed").toBodilessEntity()))
                .hasMessageContaining("403");
        assertThat(sent).hasValue(2);
    }

    @Test
    void anAppThatOnlyObservesOpensNoBreaker() {
        answer(CAP);
        assertThatThrownBy(() -> service.watched(() -> post("/me/feed").toBodilessEntity()))
                .hasMessageContaining("403");
        assertThat(state("watched")).isEqualTo(State.CLOSED);
    }
}
