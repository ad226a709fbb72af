package dev.respite.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.respite.BlockedException;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.spring.internal.resilience4j.RegistryTuner;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.common.retry.configuration.RetryConfigCustomizer;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;

/** Each test runs with and without Resilience4j's own Boot module. */
class Resilience4jYamlTest {
    private static final String APP = "respite.apps.api: { platform: http, max-wait: 5m }\n";
    private static final Call CALL = Call.of("POST", "https://api.example.com/posts");

    private final Boot boot = new Boot();

    @AfterEach
    void stop() {
        boot.close();
    }

    private List<Long> waitsFor(Map<String, List<String>> headers) {
        boot.waits.clear();
        boot.clock.advance(Duration.ofDays(1));
        assertThatThrownBy(() -> boot.guard("api").execute(CALL, () -> Reply.of(429, headers, "")))
                .isInstanceOf(BlockedException.class);
        return boot.waits.stream().map(Duration::toSeconds).toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theInstanceAndItsBaseGiveAttemptsAndTheFallback(boolean module) {
        boot.module(module).start(APP + """
                resilience4j.retry:
                  configs:
                    patient: { max-attempts: 4, wait-duration: 1s, retry-exceptions: [java.io.IOException] }
                  instances:
                    API: { baseConfig: patient, wait-duration: 7s }
                """);
        assertThat(waitsFor(Map.of())).hasSize(3).startsWith(7L);
        assertThat(waitsFor(Map.of("Retry-After", List.of("20")))).containsExactly(20L, 20L, 20L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anUntunedAppDoublesFromASecond(boolean module) {
        boot.module(module).start(APP + "resilience4j.retry.configs.default.max-attempts: 4");
        assertThat(waitsFor(Map.of())).containsExactly(1L, 2L, 4L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theApplicationsCustomizerApplies(boolean module) {
        boot.module(module)
                .bean(
                        "customizer",
                        RetryConfigCustomizer.class,
                        RetryConfigCustomizer.of(
                                "api", config -> config.maxAttempts(2).waitDuration(Duration.ofMillis(500))))
                .start(APP);
        assertThat(waitsFor(Map.of())).hasSize(1);
        assertThat(boot.waits.get(0)).isBetween(Duration.ofMillis(500), Duration.ofMillis(999));
        assertThat(waitsFor(Map.of("Retry-After", List.of("20")))).containsExactly(20L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theRateLimiterPacesTheApp(boolean module) {
        boot.module(module).start(APP + """
                resilience4j.ratelimiter:
                  configs.slow: { limit-refresh-period: 1h }
                  instances.api: { base-config: slow, limit-for-period: 2 }
                """);
        assertThat(IntStream.range(0, 5)
                        .filter(i -> boot.guard("api").attempt(CALL, () -> "ok").isRight()))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theBreakerKeepsItsKeys(boolean module) {
        boot.module(module).start(APP + "resilience4j.circuitbreaker.instances.api: { sliding-window-size: 7 }");
        CircuitBreaker breaker = boot.get(CircuitBreakerRegistry.class).circuitBreaker("api");
        assertThat(breaker.getCircuitBreakerConfig().getSlidingWindowSize()).isEqualTo(7);
        breaker.transitionToForcedOpenState();
        assertThat(boot.guard("api").check(CALL).map(Block::rule)).contains("forced-open");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @DisabledIfSystemProperty(
            named = "resilience4j.version",
            matches = "2.3.0",
            disabledReason = "The key came in 2.4.0")
    void theBreakerCanStartForcedOpen(boolean module) {
        boot.module(module).start(APP + "resilience4j.circuitbreaker.instances.api.initial-state: forced-open");
        assertThat(boot.guard("api").check(CALL).map(Block::rule)).contains("forced-open");
    }

    @Test
    void withoutTheModuleAnInstanceOfNoAppIsReported() {
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        // Boot resets the log as it starts, so the appender comes once the context exists.
        boot.module(false)
                .bean("log", BeanFactoryPostProcessor.class, beans -> {
                    Logger logger = (Logger) LoggerFactory.getLogger(RegistryTuner.class);
                    log.start();
                    logger.addAppender(log);
                    logger.setLevel(Level.WARN);
                })
                .start(APP + "resilience4j.retry.instances: { API.max-attempts: 2, apl.max-attempts: 4 }");
        assertThat(log.list)
                .singleElement()
                .extracting(ILoggingEvent::getFormattedMessage)
                .asString()
                .contains("resilience4j.retry.instances.apl", "[api]");
    }

    @Test
    void theDocumentedClassKeysWorkInResilience4jsOwnModule() throws Exception {
        String page = Files.readString(Path.of("../docs/resilience4j.md"));
        Retry retry = boot.start(page.split("```yaml", 2)[1].split("```", 2)[0])
                .get(RetryRegistry.class)
                .retry("social");
        List<String> closed = new ArrayList<>();
        Iterator<Reply> replies = List.of(
                        Reply.of(429, Map.of("Retry-After", List.of("0.01")), "")
                                .closing(() -> closed.add("refused")),
                        Reply.of(201, Map.of(), "").closing(() -> closed.add("sent")))
                .iterator();
        List<Duration> waits = new ArrayList<>();
        retry.getEventPublisher().onRetry(event -> waits.add(event.getWaitInterval()));

        assertThat(retry.executeSupplier(replies::next).status()).isEqualTo(201);
        assertThat(closed).containsExactly("refused");
        assertThatThrownBy(() -> retry.executeCallable(() -> {
                    throw new IOException("timed out");
                }))
                .hasMessage("timed out");
        assertThat(waits).containsExactly(Duration.ofMillis(10));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | retry.instances.api.max-attempt: 4                   | retry.instances.api.max-attempt    | max-attempts
            false | retry.instances.api.max-attempt: 4                   | retry.instances.api.max-attempt    | max-attempts
            true  | circuitbreaker.configs.default.window: 4             | circuitbreaker.configs.default.window | sliding-window-size
            false | ratelimiter.instances.api.limit: 4                   | ratelimiter.instances.api.limit    | limit-for-period
            false | retry.instances.api.base-config: none                | retry.instances.api.base-config    | none
            false | retry: { instances.api.base-config: b, configs.b.x: 1 } | retry.configs.b.x               | wait-duration
            """)
    void noKeyIsIgnored(boolean module, String yaml, String property, String hint) {
        assertThat(boot.module(module).failure(APP + "resilience4j: { " + yaml + " }"))
                .contains("'resilience4j." + property + "'", hint);
    }
}
