package dev.respite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.http.Call;
import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Response;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.functions.Either;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RespiteTest extends Scenario {
    private static final Reply BRIEF = reply(429, "", "Retry-After: 0.01");

    private final Respite meta = Respite.of(Platforms.META).withClock(clock);
    private final CircuitBreaker breaker = CircuitBreaker.of("meta", meta.circuitBreakerConfig());

    /** An SDK's exception, which a reader turns into its reply. */
    private static final class SdkException extends IOException {
        final transient Reply reply;

        SdkException(Reply reply) {
            this.reply = reply;
        }
    }

    private Respite withSdk() {
        return meta.withReader(outcome -> outcome instanceof SdkException e ? e.reply : null);
    }

    private Reply call(RetryConfig config, CircuitBreaker through, Script script) throws Exception {
        return Retry.of("meta", config).executeCallable(through.decorateCallable(script::send));
    }

    private Reply call(Script script) throws Exception {
        return call(meta.retryConfig(), breaker, script);
    }

    @Test
    void aWaitIsRetriedAndExhaustionReturnsTheLastReply() throws Exception {
        Script script = new Script(BRIEF);

        assertThat(call(new Script(BRIEF, OK))).isSameAs(OK);
        assertThat(call(script)).isSameAs(BRIEF);
        assertThat(script.calls).isEqualTo(3);
        assertThat(breaker.getState()).isEqualTo(State.CLOSED);
    }

    @Test
    void oneStopOpensTheBreakerUntilExactlyItsEndAndNeitherItNorTheRejectionIsRetried() throws Exception {
        Script script = new Script(metaError(4), metaError(4, "Retry-After: 3600"), OK);

        assertThat(call(script).status()).isEqualTo(400);
        clock.advance(ofMillis(299_999));
        assertThatThrownBy(() -> call(script)).isInstanceOf(CallNotPermittedException.class);
        assertThat(breaker.getMetrics().getNumberOfNotPermittedCalls()).isEqualTo(1);

        clock.advance(ofMillis(1));
        assertThat(call(script).status()).as("a cap met while half-open").isEqualTo(400);
        advance(3599);
        assertThat(breaker.tryAcquirePermission()).isFalse();
        advance(1);
        assertThat(call(script)).isSameAs(OK);
        assertThat(breaker.getState()).isEqualTo(State.CLOSED);
    }

    @Test
    void aStopPredicateGivenToRecordResultOpensNothing() throws Exception {
        CircuitBreakerConfig naive =
                CircuitBreakerConfig.custom().recordResult(meta.stopPredicate()).build();
        CircuitBreaker stock = CircuitBreaker.of("naive", naive);
        CircuitBreaker layered = CircuitBreaker.of("layered", meta.circuitBreakerConfig(naive));

        call(meta.retryConfig(), stock, new Script(metaError(4)));
        call(meta.retryConfig(), layered, new Script(metaError(4)));

        assertThat(stock.getState()).isEqualTo(State.CLOSED);
        assertThat(layered.getState()).isEqualTo(State.OPEN);
    }

    @Test
    void theIntervalIsTheWholeWaitAndThePredicatesDecideWhoSleeps() {
        Respite linkedIn = Respite.of(Platforms.LINKEDIN).withClock(clock);
        Respite batch = linkedIn.withMaxWait(ofHours(25));
        Reply daily = reply(
                429,
                "{'message':'Resource level throttle APPLICATION DAY limit for calls to this resource is reached.'}");

        assertThat(linkedIn.intervalBiFunction().apply(1, Either.right(daily)))
                .isEqualTo(ofHours(9).toMillis());
        assertThat(linkedIn.retryPredicate().test(daily)).isFalse();
        assertThat(linkedIn.stopPredicate().test(daily)).isTrue();
        assertThat(batch.retryPredicate().test(daily)).isTrue();
        assertThat(batch.stopPredicate().test(daily)).isFalse();
        assertThat(meta.retryPredicate().test(retryAfter(960))).isTrue();
        assertThat(meta.retryPredicate().test(retryAfter(961))).isFalse();
    }

    @Test
    void aGuessDoublesWithTheAttemptButNotPastMaxWait() {
        var interval = Respite.of(Platforms.X)
                .withClock(clock)
                .withMaxWait(ofSeconds(200))
                .intervalBiFunction();

        assertThat(IntStream.of(1, 2, 3, 1000)
                        .mapToObj(attempt -> interval.apply(attempt, Either.right(reply(429, "")))))
                .containsExactly(60_000L, 120_000L, 200_000L, 200_000L);
        assertThat(interval.apply(2, Either.left(new IOException()))).isEqualTo(2000);
        assertThat(interval.apply(1, Either.right(null))).isEqualTo(1000);
    }

    @Test
    void ordinaryFailuresAreNeitherRetriedNorCountedEvenOverAStockConfig() {
        Script script = new Script(new IOException());
        RetryConfig tuned = meta.retryConfig(RetryConfig.custom().maxAttempts(5).build());

        for (int i = 0; i < 150; i++) {
            assertThatThrownBy(() -> call(tuned, breaker, script)).isInstanceOf(IOException.class);
        }

        assertThat(script.calls).isEqualTo(150);
        assertThat(breaker.getMetrics().getNumberOfFailedCalls()).isZero();
    }

    @Test
    void aSlowUploadThatSucceedsClosesAHalfOpenBreaker() {
        breaker.transitionToOpenState();
        breaker.transitionToHalfOpenState();

        breaker.onResult(10, TimeUnit.MINUTES, OK);

        assertThat(breaker.getState()).isEqualTo(State.CLOSED);
        assertThat(breaker.getCircuitBreakerConfig().getMaxWaitDurationInHalfOpenState())
                .hasSeconds(30);
    }

    @Test
    void aUsersConfigKeepsItsAttemptsIntervalAndNamedFailuresButNeverRetriesACap() throws Exception {
        List<Integer> consumed = new ArrayList<>();
        RetryConfig config = withSdk()
                .retryConfig(RetryConfig.<Reply>custom()
                        .maxAttempts(5)
                        .waitDuration(ofMillis(2))
                        .retryExceptions(IOException.class)
                        .retryOnResult(reply -> reply.status() >= 400)
                        .consumeResultBeforeRetryAttempt((attempt, reply) -> consumed.add(attempt))
                        .build());
        Script mixed = new Script(new IOException(), reply(500, ""), reply(429, ""), new SdkException(BRIEF), OK);
        Script capped = new Script(new SdkException(metaError(4)));
        Script maybeLive = new Script(reply(400, "{'error':{'code':4,'error_subcode':2207051}}"));

        assertThat(call(config, breaker, mixed)).isSameAs(OK);
        assertThatThrownBy(() -> call(config, breaker, capped)).isInstanceOf(SdkException.class);
        call(config, breaker, maybeLive);

        assertThat(List.of(capped.calls, maybeLive.calls)).containsOnly(1);
        assertThat(consumed).containsExactly(2, 3);
        assertThat(config.getIntervalBiFunction().apply(1, Either.right(reply(429, ""))))
                .isEqualTo(2);
        assertThat(config.getIntervalBiFunction().apply(1, Either.right(retryAfter(9))))
                .isEqualTo(9000);
    }

    @Test
    void aUsersPredicateMayRetryASuccessThatSpentItsWindowButNeverABatch() {
        RetryConfig always = RetryConfig.custom().retryOnResult(result -> true).build();
        Reply batch = reply(200, "[{'code':400,'body':'{\\'error\\':{\\'code\\':130429}}'}]");

        assertThat(meta.retryConfig(always).getResultPredicate().test(batch)).isFalse();
        assertThat(Respite.of(Platforms.X)
                        .withClock(clock)
                        .retryConfig(always)
                        .getResultPredicate()
                        .test(xWindow(200, 5, 0, 9)))
                .isTrue();
    }

    @Test
    void theYamlConsumerClosesOnlyLimits() {
        List<Integer> closed = new ArrayList<>();

        new SignalConsumer().accept(1, BRIEF.closing(() -> closed.add(429)));
        new SignalConsumer().accept(1, OK.closing(() -> closed.add(200)));

        assertThat(closed).containsExactly(429);
    }

    @Test
    void rejectionsAreNotRetriedEvenIfTheUserListsEveryException() {
        var retried = meta.retryConfig(
                        RetryConfig.custom().retryExceptions(Exception.class).build())
                .getExceptionPredicate();
        Block block = new Block(Kind.WAIT, START, START, Scope.app(), "rule", Basis.STATED);

        assertThat(retried.test(new IOException())).isTrue();
        assertThat(retried.test(CallNotPermittedException.createCallNotPermittedException(breaker)))
                .isFalse();
        assertThat(retried.test(new IOException(new BlockedException(block)))).isFalse();
        assertThat(retried.test(new PartlySentException(block))).isFalse();
    }

    @Test
    void aCapInAnExceptionOpensTheBreakerForItsOwnTimeWhateverTheUserRecordsOrIgnores() {
        var base = CircuitBreakerConfig.custom()
                .slidingWindowSize(1)
                .minimumNumberOfCalls(1)
                .clock(clock);
        for (var config : List.of(
                base.recordExceptions(IOException.class).build(),
                base.ignoreExceptions(IOException.class).build())) {
            CircuitBreaker layered = CircuitBreaker.of("layered", withSdk().circuitBreakerConfig(config));

            layered.onError(1, TimeUnit.SECONDS, new SdkException(metaError(4)));

            advance(299);
            assertThat(layered.tryAcquirePermission()).isFalse();
        }
    }

    @Test
    void failuresThatTheUserNamedStillCount() {
        CircuitBreaker layered = CircuitBreaker.of(
                "layered",
                meta.circuitBreakerConfig(CircuitBreakerConfig.custom()
                        .recordExceptions(IOException.class)
                        .recordResult(result -> ((Reply) result).status() >= 429)
                        .build()));

        layered.onError(1, TimeUnit.SECONDS, new IOException());
        layered.onResult(1, TimeUnit.SECONDS, reply(500, ""));
        layered.onResult(1, TimeUnit.SECONDS, BRIEF);

        assertThat(layered.getMetrics().getNumberOfFailedCalls()).isEqualTo(2);
    }

    @Test
    void aFaultyReaderCannotMakeRetryPostAgain() {
        AtomicInteger posts = new AtomicInteger();
        Respite faulty = meta.withReader(outcome -> {
            throw new IllegalStateException("bug");
        });

        assertThat(Retry.of("x", faulty.retryConfig()).executeSupplier(posts::incrementAndGet))
                .isEqualTo(1);
    }

    @Test
    void itWorksOnEachOfTheJdksBodiesAndForStages() throws Exception {
        String refusal = "{\"error\":{\"code\":130429}}";
        AtomicInteger seen = new AtomicInteger();
        ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
        try (LoopbackServer server = LoopbackServer.start(request -> seen.incrementAndGet() % 2 == 1
                ? Response.of(400, refusal)
                : Response.of(400, "{\"error\":{\"code\":190}}"))) {
            HttpClient http = HttpClient.newHttpClient();
            HttpRequest request =
                    HttpRequest.newBuilder(server.uri("/v21.0/1/messages")).build();
            Retry retry = Retry.of(
                    "meta",
                    meta.retryConfig(
                            RetryConfig.custom().waitDuration(ofMillis(1)).build()));
            List<InputStream> streams = new ArrayList<>();

            assertThat(retry.executeCallable(() -> http.send(request, BodyHandlers.ofString()))
                            .body())
                    .contains("190");
            assertThat(retry.executeCompletionStage(
                                    scheduler, () -> http.sendAsync(request, BodyHandlers.ofByteArray()))
                            .toCompletableFuture()
                            .get()
                            .body())
                    .asString(UTF_8)
                    .contains("190");
            assertThat(retry.executeCallable(() -> {
                                var response = http.send(request, ReplayStream.bodyHandler());
                                streams.add(response.body());
                                return response;
                            })
                            .body())
                    .hasContent("{\"error\":{\"code\":190}}");

            assertThat(server.requests()).isEqualTo(6);
            assertThatThrownBy(streams.get(0)::readAllBytes)
                    .as("the discarded stream is closed")
                    .isInstanceOf(IOException.class);
            assertThat(retry.executeCallable(() -> http.send(request, BodyHandlers.ofInputStream()))
                            .body())
                    .hasContent(refusal);
        } finally {
            scheduler.shutdown();
        }
    }

    @Test
    void theYamlClassesTellThePlatformByUrl() {
        Reply minute = reply(429, "{'error':{'code':'rate_limit_exceeded'}}");
        Reply code4 = reply(429, "{'error':{'code':4}}");

        assertThat(new SignalInterval()
                        .apply(1, Either.right(minute.to(Call.of("POST", "https://open.tiktokapis.com/v2/x/")))))
                .isEqualTo(60_000);
        assertThat(new SignalInterval().apply(1, Either.right(minute.to(ITEMS))))
                .isEqualTo(1000);
        assertThat(new SignalPredicate().test(code4.to(FEED))).isFalse();
        assertThat(new SignalPredicate().test(code4.to(ITEMS))).isTrue();
        assertThat(new SignalPredicate().test("anything")).isFalse();
        assertThat(new SignalPredicate().test(new IOException())).isFalse();
    }
}
