package dev.respite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Reply;
import dev.respite.platform.Platforms;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which replies are still the business of a user's own predicates, here ones that accept every result. */
class UserPredicatesTest extends Scenario {
    private final Respite x = Respite.of(Platforms.X).withClock(clock);

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a success that spends a short window, 200, 60, true, true",
        "a success that spends a long window, 200, 6000, false, false",
        "a failure that spends a short window, 500, 60, false, true",
        "a refusal for a short time, 429, 60, true, false",
        "a refusal for a long time, 429, 6000, false, false"
    })
    void aLimitOverridesThem(String what, int status, int reset, boolean retried, boolean recorded) {
        Reply reply = xWindow(status, 10, 0, reset);
        RetryConfig retry =
                x.retryConfig(RetryConfig.custom().retryOnResult(result -> true).build());
        CircuitBreakerConfig breaker = x.circuitBreakerConfig(
                CircuitBreakerConfig.custom().recordResult(result -> true).build());

        assertThat(retry.getResultPredicate().test(reply)).isEqualTo(retried);
        assertThat(breaker.getRecordResultPredicate().test(reply)).isEqualTo(recorded);
    }

    @Test
    void aPredicateThatCastsTheExceptionIsKept() {
        RetryConfig retry = x.retryConfig(RetryConfig.custom()
                .retryOnException(failure -> ((IOException) failure).getMessage() != null)
                .build());

        assertThat(retry.getExceptionPredicate().test(new IOException("reset"))).isTrue();
    }
}
