package dev.respite.examples.docs;

import static java.net.http.HttpResponse.BodyHandlers.ofString;

import dev.respite.Respite;
import dev.respite.platform.Platforms;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.Callable;

/** The snippets of docs/resilience4j.md. */
final class Resilience4jPage {
    private Resilience4jPage() {}

    static HttpResponse<String> post(HttpClient http, HttpRequest request) throws Exception {
        Respite x = Respite.of(Platforms.X);
        Retry retry = Retry.of("x", x.retryConfig());
        CircuitBreaker breaker = CircuitBreaker.of("x", x.circuitBreakerConfig());

        Callable<HttpResponse<String>> send = () -> http.send(request, ofString());
        HttpResponse<String> response = retry.executeCallable(breaker.decorateCallable(send));
        return response;
    }

    static Respite batch() {
        Respite linkedIn = Respite.of(Platforms.LINKEDIN).withMaxWait(Duration.ofHours(25));
        return linkedIn;
    }

    static Retry layered(Respite x) {
        RetryConfig tuned = RetryConfig.custom()
                .maxAttempts(5)
                .waitDuration(Duration.ofSeconds(2))
                .build();
        Retry retry = Retry.of("x", x.retryConfig(tuned));
        return retry;
    }
}
