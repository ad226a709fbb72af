package dev.respite.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.BlockedException;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.common.retry.configuration.RetryConfigCustomizer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
        boot.module(module)
                .start(
                        APP
                                + "resilience4j.circuitbreaker.instances.api: { sliding-window-size: 7, initial-state: forced-open }");
        CircuitBreaker breaker = boot.get(CircuitBreakerRegistry.class).circuitBreaker("api");
        assertThat(breaker.getCircuitBreakerConfig().getSlidingWindowSize()).isEqualTo(7);
        assertThat(boot.guard("api").check(CALL).map(Block::rule)).contains("forced-open");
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
