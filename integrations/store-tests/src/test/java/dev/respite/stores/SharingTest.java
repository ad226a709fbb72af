package dev.respite.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.Permit;
import dev.respite.http.Call;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.limit.Store;
import dev.respite.platform.Budget;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.testkit.SimulatedX;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the instances of one app share, on every store. */
@ParameterizedClass
@EnumSource(Backend.class)
class SharingTest extends OnStore {
    private static final Duration LEASE = Duration.ofSeconds(30);

    private static void allHold(List<Guard> guards, Instant... untils) {
        eventually(() -> guards.forEach(
                guard -> assertThat(guard.blocks()).map(Block::until).containsExactly(untils)));
    }

    private List<Guard> two(Platform platform) {
        return List.of(instance(platform).build(), instance(platform).build());
    }

    /** Two instances whose app-wide stop has run out, so that the next call is a probe. */
    private List<Guard> afterAStop() {
        List<Guard> guards = two(Platforms.META);
        Block stop = guards.get(0).attempt(META_FEED, () -> META_APP_LIMIT).getLeft();
        allHold(guards, stop.until());
        clock.set(stop.until());
        return guards;
    }

    @Test
    void oneInstancesRefusalStopsAnotherAndOpensItsBreaker() {
        CircuitBreakerRegistry breakers = CircuitBreakerRegistry.ofDefaults();
        Guard other = instance(Platforms.META).circuitBreakerRegistry(breakers).build();

        Block block = instance(Platforms.META)
                .build()
                .attempt(META_FEED, () -> META_APP_LIMIT)
                .getLeft();

        await(() -> breakers.circuitBreaker("app").getState() == CircuitBreaker.State.OPEN);
        assertThat(other.check(META_FEED.account("7")).map(Block::until)).contains(block.until());
    }

    @Test
    void anInstanceThatStartsHasTheBlocksOfItsOwnAppAndAccountIdsStayText() {
        List<Scope> scopes = Stream.of("app", "App", "a:b", "a b", "{x}*", "%3A", "zoë 🙂", "'; --", "é".repeat(150))
                .map(Scope::account)
                .toList();
        try (Guard first = instance(Platforms.X).build()) {
            scopes.forEach(scope -> first.hold(scope, START.plus(HOUR)));
        }

        assertThat(instance(Platforms.X).build().blocks())
                .map(Block::scope)
                .containsExactlyInAnyOrderElementsOf(scopes);
        assertThat(instance(Platforms.X).name("App").build().blocks()).isEmpty();
    }

    @Test
    void blocksThatCrossEndAsTheLongest() {
        List<Guard> guards = two(Platforms.X);

        guards.get(0).hold(Scope.app(), START.plus(HOUR));
        guards.get(1).hold(Scope.app(), START.plus(MINUTE));

        allHold(guards, START.plus(HOUR));
    }

    @Test
    void aReleaseReachesAllAndTheSameBlockCanStartAgain() {
        List<Guard> guards = two(Platforms.X);
        guards.get(0).hold(Scope.app(), START.plus(HOUR));
        allHold(guards, START.plus(HOUR));

        assertThat(guards.get(1).release(Scope.app())).isTrue();
        allHold(guards);

        guards.get(0).hold(Scope.app(), START.plus(HOUR));
        allHold(guards, START.plus(HOUR));

        guards.get(0).release(Scope.app());
        guards.get(0).hold(Scope.app(), START.plus(MINUTE));
        allHold(guards, START.plus(MINUTE));
    }

    @Test
    void oneCallerOfManyBecomesTheProbeAndItsSuccessLetsAllGo() {
        List<Guard> guards = afterAStop();

        List<Permit> probes = inParallel(20, i -> permit(guards.get(i % 2), META_FEED)).stream()
                .flatMap(Optional::stream)
                .toList();

        assertThat(probes).hasSize(1);
        probes.get(0).record(OK);
        await(() -> guards.stream().allMatch(guard -> guard.check(META_FEED).isEmpty() && goes(guard, META_FEED)));
    }

    @Test
    void theProbesTurnMovesOnWhenItIsNotSentOrItsLeaseEnds() {
        List<Guard> guards = afterAStop();
        guards.get(0).permit(META_FEED).cancel();
        await(() -> permit(guards.get(1), META_FEED).isPresent());

        clock.advance(LEASE.minusMillis(1));
        assertThat(permit(guards.get(0), META_FEED)).isEmpty();
        clock.advance(Duration.ofMillis(1));

        assertThat(permit(guards.get(0), META_FEED)).isPresent();
        assertThat(permit(guards.get(1), META_FEED)).isEmpty();
    }

    @Test
    void aProbeDoesNotClearABlockThatWasExtendedMeanwhile() {
        List<Guard> guards = afterAStop();
        Permit probe = guards.get(0).permit(META_FEED);
        Instant later = clock.instant().plus(HOUR);

        guards.get(1).hold(Scope.app(), later);
        probe.record(OK);

        eventually(() -> guards.forEach(
                guard -> assertThat(guard.check(META_FEED).map(Block::until)).contains(later)));
    }

    @Test
    void instancesThatRaceSpendExactlyTheWholeBudget() {
        List<Guard> guards = Stream.generate(() -> instance(Platforms.HTTP)
                        .budget(Budget.sliding("minute", 50, MINUTE))
                        .budget(Budget.daily("day", 1_000, ZoneOffset.UTC))
                        .build())
                .limit(4)
                .toList();
        goes(guards.get(0), ITEMS);

        inParallel(8, i -> {
            while (used(guards.get(i % 4), ITEMS, "minute") < 50) {
                goes(guards.get(i % 4), ITEMS);
            }
            return i;
        });

        eventually(() ->
                assertThat(guards.get(0).budgets(ITEMS)).map(Allowance::used).containsExactly(50L, 50L));
    }

    @Test
    void aSlidingEntryRunsFromTheReplyAndARefundComesBeforeTheNextCall() {
        Budget one = Budget.sliding("one", 1, MINUTE);
        Guard guard = instance(Platforms.HTTP).budget(one).build();
        Guard other = instance(Platforms.HTTP).budget(one).build();
        for (int i = 0; i < 20; i++) {
            guard.permit(ITEMS).cancel();
        }

        Permit slow = guard.permit(ITEMS);
        clock.advance(Duration.ofSeconds(5));
        slow.record(OK);

        eventually(() -> assertThat(other.check(ITEMS).map(Block::until))
                .contains(clock.instant().plus(MINUTE)));
        clock.advance(MINUTE);
        assertThat(goes(other, ITEMS)).isTrue();
    }

    @Test
    void aDailyCountOutlivesItsInstanceAndStartsAgainAtMidnight() {
        Budget day = Budget.daily("day", 1, ZoneOffset.UTC);
        try (Guard morning = instance(Platforms.HTTP).budget(day).build()) {
            assertThat(goes(morning, ITEMS)).isTrue();
        }
        Guard evening = instance(Platforms.HTTP).budget(day).build();

        Block block = evening.attempt(ITEMS, () -> OK).getLeft();

        assertThat(block.until()).isEqualTo("2019-03-11T00:00:00Z");
        clock.set(block.until());
        assertThat(goes(evening, ITEMS)).isTrue();
    }

    @Test
    void callsInFlightAnywhereCountAgainstAReportedWindow() {
        List<Guard> guards = two(Platforms.X);
        guards.get(0).attempt(X_ME, () -> window(10, 2, START.plusSeconds(900)));

        assertThat(permit(guards.get(0), X_ME)).isPresent();
        assertThat(permit(guards.get(1), X_ME)).isPresent();

        assertThat(guards).allSatisfy(guard -> assertThat(permit(guard, X_ME)).isEmpty());
    }

    /** One guard in memory is the reference, for any sequence of calls, waits and restarts. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void randomCallsGetTheAnswersOfAGuardInMemory(long seed) {
        Random random = new Random(seed);
        Function<Store, Guard> start = store -> instance(Platforms.X, store)
                .budget(Budget.sliding("pace", 8, MINUTE))
                .budget(Budget.daily("day", 60, ZoneOffset.UTC))
                .build();
        Guard reference = start.apply(Store.inMemory());
        Store store = store();
        Guard guard = start.apply(store);
        SimulatedX referenceX = new SimulatedX(clock).limit(12, Duration.ofMinutes(15));
        SimulatedX x = new SimulatedX(clock).limit(12, Duration.ofMinutes(15));
        Set<String> rules = new HashSet<>();

        for (int step = 0; step < 400; step++) {
            clock.advance(Duration.ofMillis(random.nextInt(40) == 0 ? 600_000 : random.nextInt(3) * 1_700L));
            Call call = X_ME.account("u" + random.nextInt(2));
            call = random.nextInt(4) == 0 ? call.job("job" + random.nextInt(5)) : call;
            if (random.nextInt(50) == 0) {
                guard.close();
                guard = start.apply(store);
            }

            Optional<Block> expected =
                    attempt(reference, call, referenceX).swap().toJavaOptional();

            assertThat(attempt(guard, call, x).swap().toJavaOptional().map(Block::until))
                    .as("step %d", step)
                    .isEqualTo(expected.map(Block::until));
            expected.ifPresent(block -> rules.add(block.rule()));
        }
        assertThat(rules).as("the limits that held calls back").hasSizeGreaterThanOrEqualTo(3);
    }
}
