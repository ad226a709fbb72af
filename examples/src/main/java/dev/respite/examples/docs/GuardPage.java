package dev.respite.examples.docs;

import static java.net.http.HttpResponse.BodyHandlers.ofString;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.limit.Block;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.retry.RetryRegistry;
import io.vavr.control.Either;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;

/** The snippets of docs/guard.md. */
final class GuardPage {
    private GuardPage() {}

    interface Jobs {
        void reschedule(String job, Instant at);
    }

    static void attempt(Guard guard, HttpClient http, HttpRequest request, Jobs jobs, String job) throws Exception {
        Call call = Call.of("POST", request.uri()).account("42").job(job);

        Either<Block, HttpResponse<String>> result = guard.attempt(call, () -> http.send(request, ofString()));
        result.peekLeft(block -> jobs.reschedule(job, block.retryAt()));
    }

    static void operate(Guard guard) {
        guard.blocks().forEach(System.out::println);
        guard.hold(Scope.account("42"), Instant.now().plus(Duration.ofHours(2)));
        guard.release(Scope.app().bucket("POST /2/tweets"));
    }

    static Guard withRegistries(RetryRegistry retries, CircuitBreakerRegistry breakers, RateLimiterRegistry limiters) {
        Guard guard = Guard.builder(Platforms.X)
                .name("x-prod")
                .retryRegistry(retries)
                .circuitBreakerRegistry(breakers)
                .rateLimiterRegistry(limiters)
                .build();
        return guard;
    }
}
