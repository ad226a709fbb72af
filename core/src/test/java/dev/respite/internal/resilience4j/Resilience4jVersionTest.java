package dev.respite.internal.resilience4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.respite.Guard;
import dev.respite.Respite;
import dev.respite.platform.Platforms;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** {@code .ci/resilience4j} runs these on older versions. */
class Resilience4jVersionTest {
    @Test
    @EnabledIfSystemProperty(named = "resilience4j.version", matches = ".+")
    void runsOnTheVersionThatTheBuildChose() {
        assertThat(CircuitBreaker.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .getPath())
                .contains(System.getProperty("resilience4j.version"));
    }

    @Test
    @EnabledIfSystemProperty(named = "resilience4j.version", matches = "2\\.[012]\\..*")
    void anOlderVersionFailsAtOnceAndNamesTheOneNeeded() {
        assertThatIllegalStateException()
                .isThrownBy(() -> Respite.of(Platforms.X))
                .withMessageContaining("2.3.0");
        assertThatIllegalStateException()
                .isThrownBy(() -> Guard.builder(Platforms.X).build())
                .withMessageContaining("2.3.0");
    }
}
