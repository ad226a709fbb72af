package dev.respite.examples.clients;

import static dev.respite.examples.clients.Scenario.TOKEN;
import static dev.respite.examples.clients.Scenario.blockIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import dev.respite.Respite;
import dev.respite.http.Call;
import dev.respite.testkit.Answer;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.LoggerFactory;

/** Every client that docs/clients.md lists, in every way that it can be used, against a server that counts. */
@Timeout(120)
class EveryClientTest {
    enum Use {
        AS_IT_IS,
        IN_A_LAMBDA,
        UNDER_A_RETRY;

        Callable<Object> around(Client client, Scenario on) {
            Callable<Object> post = client.connect().apply(on);
            Call call = Call.of("POST", on.url(pathOf(client.api()))).account("42");
            return switch (this) {
                case AS_IT_IS -> post;
                case IN_A_LAMBDA -> () -> on.guard.execute(call, post::call);
                case UNDER_A_RETRY -> underARetry(post, on);
            };
        }
    }

    private static String pathOf(Api api) {
        return switch (api) {
            case META -> "/1234/feed";
            case YOUTUBE -> "/youtube/v3/playlists";
            case X -> "/2/tweets";
            case SLACK -> "/api/chat.postMessage";
            case TELEGRAM -> "/bot" + TOKEN + "/sendMessage";
        };
    }

    /** Stock Resilience4j, except that its waits move the clock. */
    private static Callable<Object> underARetry(Callable<Object> post, Scenario on) {
        Respite respite = Respite.of(on.api.platform).withClock(on.clock);
        RetryConfig config = respite.retryConfig();
        Retry retry = Retry.of(
                "app",
                RetryConfig.from(config)
                        .intervalBiFunction((attempt, outcome) -> {
                            on.clock.advance(Duration.ofMillis(
                                    config.getIntervalBiFunction().apply(attempt, outcome)));
                            return 0L;
                        })
                        .build());
        CircuitBreaker breaker = CircuitBreaker.of("app", respite.circuitBreakerConfig());
        return Retry.decorateCallable(retry, breaker.decorateCallable(post));
    }

    private static Stream<Arguments> rows(String kind, List<Client> clients, Use... uses) {
        return clients.stream()
                .flatMap(client -> Stream.of(uses)
                        .map(use -> Arguments.argumentSet(kind + " " + client + ", " + use, client, use)));
    }

    static Stream<Arguments> all() {
        return Stream.concat(
                sendingOnceByThemselves(),
                rows("bare", Client.BARE_ON_URL_CONNECTION, Use.IN_A_LAMBDA, Use.UNDER_A_RETRY));
    }

    private static Stream<Arguments> sendingOnceByThemselves() {
        return Stream.of(
                        rows("guarded", Client.GUARDED, Use.AS_IT_IS, Use.IN_A_LAMBDA),
                        rows("guarded", Client.GUARDED_ELSEWHERE, Use.AS_IT_IS),
                        rows("bare", Client.BARE, Use.IN_A_LAMBDA, Use.UNDER_A_RETRY))
                .flatMap(rows -> rows);
    }

    static Stream<Arguments> sendingOnceInThisJvm() {
        return Scenario.URL_CONNECTION_RESENDS ? sendingOnceByThemselves() : all();
    }

    @ParameterizedTest
    @MethodSource("all")
    void aShortWaitIsRetriedOnce(Client client, Use use) throws Exception {
        try (Scenario on = new Scenario(client.api())) {
            on.script(on.api.shortWait());
            assertThat(use.around(client, on).call()).isNotNull();
            assertThat(on.received).hasSize(2);
            assertThat(on.received.get(1).method()).isEqualTo("POST");
            assertThat(on.received.get(1).uri()).isEqualTo(on.received.get(0).uri());
            boolean stated = on.api.shortWait().status() == 429;
            assertThat(on.waited()).isBetween(Duration.ofMillis(stated ? 2000 : 500), Duration.ofSeconds(10));
        }
    }

    @ParameterizedTest
    @MethodSource("all")
    void aCapStopsAndNoTokenIsLogged(Client client, Use use) {
        Logger respite = (Logger) LoggerFactory.getLogger("dev.respite");
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        respite.addAppender(log);
        respite.setLevel(Level.TRACE);
        try (Scenario on = new Scenario(client.api())) {
            on.script(on.api.cap());
            Callable<Object> post = use.around(client, on);
            Throwable refused = catchThrowable(post::call);
            Throwable heldBack = catchThrowable(post::call);
            assertThat(on.received).hasSize(1);
            assertThat(on.waited()).isZero();
            if (use == Use.UNDER_A_RETRY) {
                assertThat(heldBack).isInstanceOf(CallNotPermittedException.class);
            } else {
                assertThat(List.of(blockIn(refused), blockIn(heldBack)))
                        .allSatisfy(block -> assertThat(block).get().asString().doesNotContain(TOKEN));
                assertThat(log.list).isNotEmpty();
            }
        } finally {
            respite.detachAppender(log);
            respite.setLevel(null);
        }
        assertThat(log.list)
                .extracting(line -> line.getFormattedMessage() + ThrowableProxyUtil.asString(line.getThrowableProxy()))
                .noneMatch(line -> line.contains(TOKEN) || line.contains("cannot read"));
    }

    @ParameterizedTest
    @MethodSource("sendingOnceInThisJvm")
    void aDroppedPostIsSentOnce(Client client, Use use) throws Exception {
        try (Scenario on = new Scenario(client.api())) {
            Callable<Object> post = use.around(client, on);
            // Most clients resend only on a connection that they have used before.
            if (post.call() instanceof AutoCloseable response) {
                response.close();
            }
            on.script(Answer.drop());
            Throwable failure = catchThrowable(post::call);
            assertThat(on.received).hasSize(2);
            assertThat(failure).isNotNull();
            assertThat(blockIn(failure)).isEmpty();
        }
    }
}
