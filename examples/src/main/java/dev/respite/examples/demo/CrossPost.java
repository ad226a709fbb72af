package dev.respite.examples.demo;

import dev.respite.Respite;
import dev.respite.examples.Text;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.rules.Limit;
import dev.respite.internal.rules.Rulebook;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.SettableClock;
import dev.respite.testkit.SimulatedPlatform;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** One run of the job against a fresh server. */
final class CrossPost {
    static final int POSTS = 6;
    private static final Instant START = Instant.parse("2026-03-10T15:00:00Z");

    private final Scenario scenario;
    private final HttpClient http;
    private final SettableClock clock = SettableClock.at(START);
    private final SimulatedPlatform simulator;
    private final List<HttpResponse<String>> refusals = new ArrayList<>();
    private Duration slept = Duration.ZERO;
    private int heldBack;

    CrossPost(Scenario scenario, HttpClient http) {
        this.scenario = scenario;
        this.http = http;
        this.simulator = scenario.simulator().apply(clock);
    }

    CrossPost withRespite() throws Exception {
        Respite respite = Respite.of(scenario.platform()).withClock(clock);
        return publish(
                Retry.of(scenario.name(), respite.retryConfig()),
                CircuitBreaker.of(scenario.name(), respite.circuitBreakerConfig()));
    }

    /** Resilience4j's defaults, told that an error status is a failure. */
    CrossPost withoutRespite() throws Exception {
        RetryConfig onErrors = RetryConfig.<HttpResponse<String>>custom()
                .retryOnResult(response -> response.statusCode() >= 400)
                .build();
        return publish(Retry.of(scenario.name(), onErrors), CircuitBreaker.ofDefaults(scenario.name()));
    }

    private CrossPost publish(Retry retry, CircuitBreaker breaker) throws Exception {
        // Time passes only while the Retry sleeps, so a slow machine gives the same figures as a fast one.
        retry.getEventPublisher().onRetry(event -> {
            clock.advance(event.getWaitInterval());
            slept = slept.plus(event.getWaitInterval());
        });
        try (LoopbackServer server = LoopbackServer.start(simulator)) {
            for (int i = 1; i <= POSTS; i++) {
                Callable<HttpResponse<String>> send = post(server.uri(scenario.path()), "Post " + i);
                try {
                    Retry.decorateCallable(retry, breaker.decorateCallable(send))
                            .call();
                } catch (CallNotPermittedException open) {
                    heldBack++;
                }
            }
        }
        return this;
    }

    private Callable<HttpResponse<String>> post(URI uri, String text) {
        HttpRequest request = HttpRequest.newBuilder(uri)
                .header("Authorization", "Bearer demo")
                .POST(BodyPublishers.ofString(text))
                .build();
        return () -> {
            HttpResponse<String> response = http.send(request, BodyHandlers.ofString());
            if (response.statusCode() >= 400) {
                refusals.add(response);
            }
            return response;
        };
    }

    /** The server's side of the run. */
    SimulatedPlatform server() {
        return simulator;
    }

    String signal() {
        HttpResponse<String> first = refusals.get(0);
        return first.statusCode() + " " + scenario.signal().apply(first);
    }

    /** What the platform's rules make of the first refusal. */
    Limit limit() {
        HttpResponse<String> first = refusals.get(0);
        Reply reply = Reply.of(first.statusCode(), first.headers().map(), first.body());
        return Rulebook.stateless(scenario.platform())
                .read(Call.of("POST", first.uri()), reply, START.toEpochMilli())
                .governing()
                .orElseThrow();
    }

    /** What the Retry and the breaker did. */
    String decision() {
        return heldBack > 0
                ? "open breaker for " + Text.of(Duration.between(START, limit().until()))
                : "wait " + Text.of(slept) + ", retry";
    }
}
