package dev.respite;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.limit.Store;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedHttp;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Limits that show themselves only in a 429. */
class LearnedRatesTest extends Scenario {
    private static final Reply BARE = reply(429, "");

    private final Guard guard = guard(Platforms.HTTP).maxWait(Duration.ZERO).build();

    /** A server that takes so many calls in each window. A token bucket holds that many, and refills in a window. */
    private Function<Call, Reply> server(String shape, int calls, Duration window) {
        Deque<Instant> freedAt = new ArrayDeque<>();
        return call -> {
            Instant now = clock.instant();
            freedAt.removeIf(at -> !at.isAfter(now));
            if (freedAt.size() == calls) {
                return BARE;
            }
            freedAt.add(
                    switch (shape) {
                        case "bucket" -> (freedAt.isEmpty() ? now : freedAt.getLast()).plus(window.dividedBy(calls));
                        case "fixed" -> freedAt.isEmpty() ? now.plus(window) : freedAt.getLast();
                        default -> now.plus(window);
                    });
            return OK;
        };
    }

    @ParameterizedTest
    @CsvSource({"1, 5, 2500", "1, 20, 2000", "10, 40, 20000", "10, 10, 50000", "15, 10, 100000"})
    void aQueueThatPollsStillReachesTheRate(int pollSeconds, int burst, long refillMillis) {
        JobQueue queue = new JobQueue(guard, clock, server("bucket", burst, Duration.ofMillis(refillMillis)));
        queue.pollMillis = pollSeconds * 1_000L;

        queue.add(ITEMS, "", 600).runAll();

        assertThat(Duration.between(START, clock.instant()).toMillis()).isLessThan(690 * refillMillis / burst);
        assertThat(queue.refused()).isLessThan(60);
        assertThat(queue.deferralsAJob()).isLessThan(15);
    }

    @Test
    void soDoesOneWhoseJobsHaveNoIds() {
        JobQueue queue = new JobQueue(guard, clock, server("bucket", 100, Duration.ofMinutes(1)));
        queue.pollMillis = 10_000;
        IntStream.range(0, 1_000).forEach(_ -> queue.add(ITEMS, START));

        queue.runAll();

        // The limit allows it in 9 minutes. At one call for each poll it would take over two hours.
        assertThat(Duration.between(START, clock.instant())).isLessThan(Duration.ofMinutes(14));
    }

    @Test
    void aJobThatHasReservedGoesOnBeforeTheBacklog() {
        JobQueue queue = new JobQueue(guard, clock, server("bucket", 10, Duration.ofSeconds(20)));
        Call thread = ITEMS.job("thread");
        queue.add(ITEMS, "before", 60).runUntilThen(START.plusSeconds(50));
        Instant turn = guard.reserve(List.of(thread, thread)).getLeft().retryAt();
        queue.add(ITEMS, "after", 200);
        for (int asked = 0; asked < 20 && turn.isAfter(clock.instant()); asked++) {
            queue.runUntilThen(turn);
            turn = guard.reserve(List.of(thread, thread)).fold(Block::retryAt, _ -> clock.instant());
        }

        assertThat(goes(guard, thread)).isTrue();
        assertThat(refuse(guard, thread, OK).retryAt()).isBefore(clock.instant().plusSeconds(5));
    }

    @Test
    void aRefusedJobIsNotOvertakenAgainAndAgain() {
        SimulatedHttp http = new SimulatedHttp(clock).limit(10, Duration.ofMinutes(1));
        JobQueue queue = new JobQueue(guard, clock, call -> send(http, call)).add(ITEMS, "", 400);

        queue.runAll();

        List<String> order = queue.jobsDone();
        assertThat(IntStream.range(0, 400).map(job -> order.indexOf("" + job) - job))
                .as("places by which each job fell back")
                .allMatch(places -> places < 20);
    }

    @ParameterizedTest
    @CsvSource({
        "bucket, 4, 32000, 1, 1",
        "bucket, 30, 10000, 1, 1",
        "bucket, 30, 10000, 300, 1",
        "bucket, 30, 10000, 1, 4",
        "fixed, 40, 30000, 1, 1",
        "fixed, 40, 30000, 300, 1",
        "sliding, 40, 30000, 1, 1",
        "sliding, 40, 30000, 300, 1"
    })
    void aBacklogFindsTheRate(String shape, int calls, long millis, int accounts, int instances) {
        Store store = Store.inMemory();
        List<Guard> guards = Stream.generate(
                        () -> guard(Platforms.HTTP).store(store).build())
                .limit(instances)
                .toList();
        List<Call> each = IntStream.range(0, accounts)
                .mapToObj(id -> ITEMS.account("a" + id))
                .toList();

        JobQueue queue = JobQueue.drain(guards, clock, each, 1500 / accounts, server(shape, calls, ofMillis(millis)));

        assertThat(queue.refused()).isBetween(1, 75);
        assertThat(queue.deferralsAJob()).isLessThan(10);
        assertThat(clock.instant()).isBefore(START.plusMillis(millis * 1500 / calls * 115 / 100));
    }

    @Test
    void accountsThatTakeASharedRateOneAfterAnotherAllTeachIt() {
        List<Call> each =
                IntStream.range(0, 100).mapToObj(id -> ITEMS.account("a" + id)).toList();

        JobQueue queue = JobQueue.drain(List.of(guard), clock, each, 30, server("bucket", 20, ofSeconds(10)));

        assertThat(queue.refused()).isLessThan(120);
    }

    @Test
    void aRateIsLearnedInTheCostThatCallsState() {
        Function<Call, Reply> server = server("bucket", 20, ofSeconds(10));
        drain(ITEMS, 300, server);
        clock.set(guard.estimate(ITEMS, 1).through());

        guard.attempt(ITEMS.cost(10), () -> OK);

        assertThat(waitOf(guard.check(ITEMS).orElseThrow())).isBetween(ofSeconds(3), ofSeconds(6));
    }

    @Test
    void aLimitOf20ASecondWithNoBurstPassesAtLeast14() {
        JobQueue queue = drain(ITEMS, 700, server("bucket", 1, ofMillis(50)));

        assertThat(queue.refused()).isBetween(1, 77);
        assertThat(clock.instant()).isBefore(START.plusSeconds(700 / 14));
    }

    @Test
    void anAccountsJobsKeepTheirOrder() {
        JobQueue queue = drain(ITEMS, 400, server("fixed", 40, ofSeconds(30)));

        assertThat(queue.jobsDone())
                .isEqualTo(IntStream.range(0, 400).mapToObj(job -> "a " + job).toList());
    }

    @Test
    void jobsThatNeverComeBackCostNoMoreThanTheirTurns() {
        Function<Call, Reply> server = server("bucket", 5, ofSeconds(5));
        drain(ITEMS, 200, server);
        IntStream.range(0, 30).forEach(job -> guard.attempt(ITEMS.job("gone " + job), () -> server.apply(ITEMS)));
        Instant from = clock.instant();

        drain(ITEMS, 100, server);

        assertThat(clock.instant()).isBefore(from.plusSeconds(145));
    }

    @Test
    void aStray429CostsItsSecondAndLittleMore() {
        List<Call> sent = new ArrayList<>();

        JobQueue queue = drain(ITEMS, 2000, call -> sent.add(call) && sent.size() == 100 ? BARE : OK);

        assertThat(queue.refused()).isOne();
        assertThat(clock.instant()).isBefore(START.plusMillis(2000 * 10 + 2000));
    }

    @ParameterizedTest
    @CsvSource({"300, 7", "200, 8", "200, 9", "100, 10"})
    void aServerThatRefusesAtRandomKeepsMostOfItsPace(int oneCallIn, int seed) {
        Random random = new Random(seed);

        JobQueue queue = drain(ITEMS, 6000, call -> random.nextInt(oneCallIn) == 0 ? BARE : OK);

        assertThat(queue.refused()).isGreaterThan(10);
        assertThat(clock.instant()).isBefore(START.plusMillis(6000 * 10 * 13 / 10));
    }

    @ParameterizedTest
    @CsvSource({"20, 12", "10, 13", "6, 14"})
    void thickRandomRefusalsSlowAGuardOnlyForAWhile(int oneCallIn, int seed) {
        Random random = new Random(seed);

        drain(ITEMS, 4000, call -> random.nextInt(oneCallIn) == 0 ? BARE : OK);

        assertThat(clock.instant()).isBefore(START.plusSeconds(600));
    }

    @Test
    void aStoreRemembersThatSlowingDownWasInVain() {
        ManualRows rows = new ManualRows();
        List<Call> sent = new ArrayList<>();
        try (Guard first = guard(Platforms.HTTP).store(rows.store()).build();
                Guard second =
                        guard(Platforms.HTTP).store(rows.otherLink().store()).build()) {
            JobQueue queue = new JobQueue(
                    List.of(first, second), clock, call -> sent.add(call) && sent.size() % 8 == 0 ? BARE : OK);
            for (int job = 0; job < 300; job++) {
                queue.add(ITEMS.job("job" + job), clock.instant());
                queue.runAll();
            }

            assertThat(first.estimate(ITEMS, 1_000_000).through())
                    .isBefore(clock.instant().plusSeconds(1));
        }
    }

    @Test
    void aRateGoesOnFromTheStoreInAnotherInstance() {
        ManualRows rows = new ManualRows();
        try (Guard first = guard(Platforms.HTTP).store(rows.store()).build();
                Guard second =
                        guard(Platforms.HTTP).store(rows.otherLink().store()).build()) {
            JobQueue queue = JobQueue.drain(
                    List.of(first, second), clock, List.of(ITEMS), 200, server("bucket", 5, ofSeconds(5)));

            assertThat(queue.refused()).isLessThan(20);
            assertThat(clock.instant()).isBefore(START.plusSeconds(230));
        }
    }

    @Test
    void twoStraysOnAQuietRouteHoldNoLaterBurst() {
        for (int i = 0; i < 100; i++) {
            Reply reply = i % 40 == 0 ? BARE : OK;
            guard.attempt(ITEMS, () -> reply);
            advance(10);
        }
        Instant from = clock.instant();

        drain(ITEMS, 100, call -> OK);

        assertThat(clock.instant()).isBefore(from.plusSeconds(30));
    }

    @Test
    void aRateIsForgottenOnceItsBacklogIsThrough() {
        drain(ITEMS, 100, server("bucket", 5, ofSeconds(5)));
        Block held = guard.check(ITEMS).orElseThrow();
        assertThat(held.rule()).isEqualTo("learned-rate");
        assertThat(guard.check(ITEMS.account("b"))).isEmpty();

        clock.advance(ofMinutes(2));

        assertThat(countAdmitted(guard, ITEMS, 50)).isEqualTo(50);
    }

    @Test
    void anOperatorsReleaseForgetsTheRate() {
        drain(ITEMS, 100, server("bucket", 5, ofSeconds(5)));

        assertThat(guard.release(guard.check(ITEMS).orElseThrow().scope())).isTrue();

        assertThat(countAdmitted(guard, ITEMS, 50)).isEqualTo(50);
    }

    @Test
    void accountsWithLimitsOfTheirOwnSlowNobodyElse() {
        for (int account = 0; account < 20; account++) {
            Call call = ITEMS.account("busy " + account);
            assertThat(goes(guard, call)).isTrue();
            refuse(guard, call, BARE);
        }

        assertThat(countAdmitted(guard, ITEMS, 100)).isEqualTo(100);
    }

    @Test
    void accountsThatAreAlwaysRefusedStopTheOthersOnlyForMinutes() {
        List<Call> banned = IntStream.range(0, 6)
                .mapToObj(i -> ITEMS.account("banned " + i))
                .toList();
        List<Instant> passed = new ArrayList<>();

        while (clock.instant().isBefore(START.plus(ofMinutes(20)))) {
            banned.forEach(call -> guard.attempt(call, () -> BARE));
            guard.attempt(ITEMS, () -> OK).peek(reply -> passed.add(clock.instant()));
            advance(1);
        }

        assertThat(passed)
                .filteredOn(at -> at.isAfter(START.plus(ofMinutes(10))))
                .hasSizeGreaterThan(570);
    }

    @Test
    void waitersLeaveARetryAfterBlockAtThePaceThatTheServerTakes() {
        NavigableMap<Instant, List<Runnable>> events = new TreeMap<>();
        Function<Duration, CompletableFuture<Boolean>> timer = wait -> {
            CompletableFuture<Boolean> passed = new CompletableFuture<>();
            events.computeIfAbsent(clock.instant().plus(wait), at -> new ArrayList<>())
                    .add(() -> passed.complete(true));
            return passed;
        };
        Guard waiting = Guard.builder(Platforms.HTTP)
                .clock(clock)
                .timer(timer)
                .maxWait(ofMinutes(1))
                .build();
        SimulatedHttp server = new SimulatedHttp(clock).limit(20, ofSeconds(1));
        refuse(waiting, ITEMS, retryAfter(5));

        List<CompletableFuture<Reply>> waiters = IntStream.range(0, 300)
                .mapToObj(i -> waiting.executeAsync(
                        ITEMS,
                        () -> completedFuture(send(server, ITEMS))
                                .thenCombine(timer.apply(ofMillis(150)), (reply, late) -> reply),
                        step -> timer.apply(Duration.ZERO).thenRun(step).isDone()))
                .toList();
        for (Map.Entry<Instant, List<Runnable>> next; (next = events.pollFirstEntry()) != null; ) {
            clock.set(next.getKey());
            next.getValue().forEach(Runnable::run);
        }

        assertThat(waiters).allSatisfy(waiter -> assertThat(waiter).isCompleted());
        assertThat(server.refused()).isLessThanOrEqualTo(60);
    }

    private JobQueue drain(Call call, int jobs, Function<Call, Reply> platform) {
        return JobQueue.drain(List.of(guard), clock, List.of(call), jobs, platform);
    }
}
