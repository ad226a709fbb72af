package dev.respite;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.SimulatedX;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many callers at once: into a limit that is not yet known, and waiting for one that is. */
class BurstsTest extends Scenario {
    private static final Call ME =
            Call.of("GET", "https://api.x.com/2/users/me").account("a");

    private final Guard x = guard(Platforms.X).maxWait(Duration.ZERO).build();

    /** Starts calls until one is held back, and returns their replies-to-be. */
    private static List<CompletableFuture<Reply>> launch(Guard guard, Call call) {
        List<CompletableFuture<Reply>> flying = new ArrayList<>();
        while (flying.size() < 1_000 && guard.check(call).isEmpty()) {
            flying.add(inFlight(guard, call));
        }
        return flying;
    }

    @Test
    void onlyAFewCallsFlyIntoAnUnknownWindowAndItsFirstReplyLetsTheRestGo() {
        var first = launch(x, ME);
        assertThat(first).hasSize(4);
        assertThat(x.check(ME).orElseThrow().rule()).isEqualTo("cold-start");
        assertThat(x.check(ME.account("b"))).isEmpty();

        first.get(0).complete(xWindow(200, 15, 14, 900));

        assertThat(launch(x, ME)).hasSize(11);
    }

    @Test
    @Timeout(30)
    void aWaitersWeightIsNotAskedForOnTheThreadOfTheReplyThatWakesIt() {
        List<Thread> askedOn = new CopyOnWriteArrayList<>();
        try (Guard guard = Guard.builder(Platforms.X)
                .clock(clock)
                .tenantWeights(_ -> askedOn.add(Thread.currentThread()) ? 1 : 0)
                .build()) {
            var flying = launch(guard, ME);
            var waiter = guard.executeAsync(ME.tenant("acme"), () -> completedFuture(OK), Thread::startVirtualThread);
            askedOn.clear();

            flying.getFirst().complete(xWindow(200, 15, 14, 900));

            assertThat(waiter.join()).isEqualTo(OK);
            assertThat(askedOn).doesNotContain(Thread.currentThread());
        }
    }

    @Test
    void slowFirstCallsHoldNobodyForLong() {
        launch(x, ME);

        advance(2);
        assertThat(launch(x, ME)).hasSize(4);
        advance(1);
        assertThat(launch(x, ME)).hasSize(24);
    }

    @Test
    void eachReplyWithNoLimitLetsMoreGoUntilTheRouteIsOpen() {
        List<Integer> rounds = new ArrayList<>();
        for (int round = 0; round < 5; round++) {
            var flying = launch(x, ME);
            rounds.add(flying.size());
            flying.forEach(reply -> reply.complete(OK));
        }

        assertThat(rounds).containsExactly(4, 8, 16, 32, 1_000);
    }

    @Test
    void aWindowThatAnotherAccountHasMetSetsHowManyFlyAtFirst() {
        assertThat(x.attempt(ME, () -> xWindow(200, 100, 99, 900)).isRight()).isTrue();

        assertThat(launch(x, ME.account("b"))).hasSize(25);
    }

    @Test
    void anAssumedQuotaHoldsNothingBackButIsPassedOneCallAtATime() {
        Guard youTube = guard(Platforms.YOUTUBE).maxWait(Duration.ZERO).build();
        Call search = Call.of("GET", "https://www.googleapis.com/youtube/v3/search");
        assertThat(countAdmitted(youTube, search, 100)).isEqualTo(100);

        List<Integer> rounds = new ArrayList<>();
        for (int round = 0; round < 5; round++) {
            var flying = launch(youTube, search);
            rounds.add(flying.size());
            flying.forEach(reply -> reply.complete(OK));
        }

        assertThat(rounds).containsExactly(1, 2, 4, 8, 16);
    }

    @Test
    void waitersGoInTheOrderInWhichTheyCameAndEachWakesOnce() {
        NavigableMap<Instant, CompletableFuture<Boolean>> timers = new TreeMap<>();
        Heard heard = new Heard();
        Guard guard = guard(Platforms.HTTP)
                .budget(Budget.sliding("calls", 5, ofSeconds(5)))
                .maxWait(ofHours(1))
                .listener(heard)
                .timer(wait -> timers.computeIfAbsent(clock.instant().plus(wait), at -> new CompletableFuture<>()))
                .build();
        List<Integer> order = new ArrayList<>();
        for (int i = 0; i < 600; i++) {
            int number = i;
            var _ = guard.executeAsync(ITEMS, () -> completedFuture(order.add(number)), Runnable::run);
        }

        for (var timer = timers.pollFirstEntry(); timer != null; timer = timers.pollFirstEntry()) {
            clock.set(timer.getKey());
            timer.getValue().complete(true);
        }

        assertThat(order).hasSize(600).isSorted();
        assertThat(heard.events).filteredOn(event -> event.startsWith("waited")).hasSize(595);
    }

    @Test
    void aWaiterWhoseTurnIsBeyondMaxWaitGetsItsBlockAtOnceAndOneThatLeavesFreesItsPlace() {
        Guard guard = guard(Platforms.HTTP)
                .budget(Budget.sliding("calls", 1, ofSeconds(6)))
                .timer(wait -> new CompletableFuture<>())
                .build();
        assertThat(goes(guard, ITEMS)).isTrue();
        var waiting = guard.executeAsync(ITEMS, () -> completedFuture(OK));

        assertThat(guard.executeAsync(ITEMS, () -> completedFuture(OK))).isCompletedExceptionally();
        waiting.cancel(true);

        assertThat(guard.lines()).isEmpty();
    }

    @Test
    void aProbesLeaseIsNeverTakenByACallThatItsBudgetTurnsAway() {
        Heard heard = new Heard();
        Guard guard = guard(Platforms.HTTP)
                .budget(Budget.sliding("calls", 1, ofSeconds(6)))
                .listener(heard)
                .timer(wait -> new CompletableFuture<>())
                .maxWait(ofMinutes(1))
                .build();
        clock.set(refuse(guard, ITEMS, reply(429, "")).until());

        var waiting = IntStream.range(0, 8)
                .mapToObj(i -> guard.executeAsync(ITEMS, () -> completedFuture(OK), Runnable::run))
                .toList();

        assertThat(waiting).noneMatch(CompletableFuture::isDone);
        assertThat(heard.events).filteredOn("held"::equals).hasSize(8);
        assertThat(heard.events).noneMatch(event -> event.startsWith("waited"));
    }

    @Test
    void closingAGuardGivesItsWaitersTheirBlockAndRefusesNewCalls() {
        Guard guard =
                guard(Platforms.HTTP).timer(wait -> new CompletableFuture<>()).build();
        var waiting = guard.executeAsync(ITEMS, () -> completedFuture(retryAfter(5)));

        guard.close();

        assertThat(waiting).failsWithin(ofSeconds(20)).withThrowableThat().withCauseInstanceOf(BlockedException.class);
        assertThatThrownBy(() -> goes(guard, ITEMS))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("closed");
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 15})
    @Timeout(120)
    void twoHundredThreadsIntoAColdWindowMeetNoRefusal(int size) throws Exception {
        SimulatedX platform = new SimulatedX(clock).limit(size, ofMinutes(15));
        Guard guard = Guard.builder(Platforms.X).clock(clock).build();
        ExecutorService pool = Executors.newFixedThreadPool(200);
        try (LoopbackServer server = LoopbackServer.start(platform)) {
            HttpClient http = guard.wrap(HttpClient.newHttpClient());
            HttpRequest request =
                    HttpRequest.newBuilder(server.uri("/2/users/me")).build();

            pool.invokeAll(
                    Collections.<Callable<Object>>nCopies(200, () -> http.send(request, BodyHandlers.ofString())));

            assertThat(platform.refused()).isZero();
            assertThat(platform.received()).isEqualTo(size);
        } finally {
            pool.shutdownNow();
        }
    }

    @Test
    void aCallerGoesThoughTheOneAheadOfItCannotGetAThread() {
        RateLimiterRegistry limiters = RateLimiterRegistry.ofDefaults();
        RateLimiterConfig hourly = RateLimiterConfig.custom()
                .limitForPeriod(1)
                .limitRefreshPeriod(ofHours(1))
                .build();
        limiters.rateLimiter("http", hourly);
        List<CompletableFuture<Boolean>> timers = new ArrayList<>();
        Guard guard = guard(Platforms.HTTP)
                .name("http")
                .rateLimiterRegistry(limiters)
                .maxWait(ofHours(500))
                .timer(wait -> {
                    CompletableFuture<Boolean> timer = new CompletableFuture<>();
                    if (wait.compareTo(ofHours(4)) < 0) {
                        timers.add(timer);
                    }
                    return timer;
                })
                .build();
        assertThat(goes(guard, ITEMS)).isTrue();
        var stuck = guard.executeAsync(ITEMS, () -> completedFuture(OK), neverRun -> {});
        var behind = guard.executeAsync(ITEMS, () -> completedFuture(OK), Runnable::run);

        limiters.remove("http");
        limiters.rateLimiter("http", hourly);
        List.copyOf(timers).forEach(timer -> timer.complete(true));

        assertThat(stuck).isNotDone();
        assertThat(behind).isCompleted();
    }

    @Test
    void callersThatWaitForTheAppsPaceGetItsPeriodsInOrderAndWakeAboutOnce() {
        RateLimiterRegistry limiters = RateLimiterRegistry.ofDefaults();
        IntConsumer newPeriod = permits -> {
            limiters.remove("http");
            limiters.rateLimiter(
                    "http",
                    RateLimiterConfig.custom()
                            .limitForPeriod(permits)
                            .limitRefreshPeriod(ofHours(1))
                            .build());
        };
        List<CompletableFuture<Boolean>> shortTimers = new ArrayList<>();
        Heard heard = new Heard();
        Guard guard = guard(Platforms.HTTP)
                .name("http")
                .rateLimiterRegistry(limiters)
                .maxWait(ofHours(500))
                .listener(heard)
                .timer(wait -> {
                    CompletableFuture<Boolean> timer = new CompletableFuture<>();
                    if (wait.compareTo(ofHours(2)) < 0) {
                        shortTimers.add(timer);
                    }
                    return timer;
                })
                .build();
        newPeriod.accept(1);
        List<Integer> order = new ArrayList<>();
        for (int i = 0; i <= 100; i++) {
            int number = i;
            var _ = guard.executeAsync(ITEMS, () -> completedFuture(order.add(number)), Runnable::run);
        }

        for (int period = 0; period < 10; period++) {
            newPeriod.accept(10);
            List<CompletableFuture<Boolean>> due = List.copyOf(shortTimers);
            shortTimers.clear();
            due.forEach(timer -> timer.complete(true));
            int last = 10 * (period + 1);
            assertThat(order).hasSize(last + 1).allMatch(number -> number <= last);
        }

        assertThat(heard.events).filteredOn(event -> event.startsWith("waited")).hasSizeLessThan(150);
    }
}
