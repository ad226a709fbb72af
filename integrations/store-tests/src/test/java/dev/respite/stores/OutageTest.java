package dev.respite.stores;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.respite.Guard;
import dev.respite.limit.Block;
import dev.respite.limit.Store;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** While the store is away, calls go on from local state, and what they learn is written back. */
@ParameterizedClass
@EnumSource(value = Backend.class, mode = EnumSource.Mode.EXCLUDE, names = "MEMORY")
class OutageTest extends OnStore {
    private static final Instant LATER = START.plus(HOUR);

    /** Every call draws its cost from 100 a day, and from 100 a minute. */
    private Guard guard(Store store) {
        return instance(Platforms.X, store)
                .budget(Budget.daily("day", 100, ZoneOffset.UTC))
                .budget(Budget.sliding("minute", 100, MINUTE))
                .build();
    }

    /** Returns once the store has also heard how the call ended. */
    private static boolean spend(Guard guard, int units) {
        boolean went = goes(guard, X_ME.cost(units));
        guard.budgets(X_ME);
        return went;
    }

    private void assertAFreshInstanceCounts(long units) {
        Guard fresh = guard(store());
        eventually(() -> assertThat(List.of(used(fresh, X_ME, "day"), used(fresh, X_ME, "minute")))
                .containsOnly(units));
    }

    private void assertOneOutageWasLogged() {
        eventually(() -> assertThat(log.ofStores())
                .satisfiesExactly(
                        line -> assertThat(line).matches("WARN (Redis|The database) is unavailable.*"),
                        line -> assertThat(line).matches("INFO (Redis|The database) is available.*")));
    }

    private static void cutOff(Wire wire) {
        wire.cut();
        await(() -> !wire.store.isAvailable());
    }

    private static void letBack(Wire wire) {
        wire.mend();
        await(wire.store::isAvailable);
    }

    @Test
    void aServerThatIsDownAtStartupGetsWhatWasLearnedWithoutIt() {
        assumeTrue(backend.hasServer());
        backend.kill();
        Store store;
        try {
            store = store();
            Guard guard = guard(store);
            assertThat(store.isAvailable()).isFalse();
            IntStream.range(0, 1200).forEach(i -> guard.hold(Scope.account("u" + i), LATER));
            assertThat(spend(guard, 69)).isTrue();
            assertThat(spend(guard, 32)).isFalse();
            guard.attempt(X_ME, () -> window(10, 4, START.plusSeconds(900)));
        } finally {
            backend.restart();
        }

        await(store::isAvailable);

        Guard fresh = guard(store());
        assertThat(fresh.blocks()).hasSize(1200);
        assertThat(used(fresh, X_ME, "window")).isEqualTo(6);
        assertAFreshInstanceCounts(70);
        assertOneOutageWasLogged();
    }

    @Test
    void aHungStoreDelaysOneCallAndThenNone() {
        Wire wire = wire(Duration.ofSeconds(1));
        Guard guard = guard(wire.store);
        wire.stall();

        assertThat(spend(guard, 1)).isTrue();

        assertThat(wire.store.isAvailable()).isFalse();
        assertThat(guard.executeAsync(X_ME, () -> completedFuture(OK))).isCompleted();
        guard.hold(Scope.account("7"), LATER);
        letBack(wire);
        assertThat(guard(store()).blocks()).hasSize(1);
        assertAFreshInstanceCounts(2);
        assertOneOutageWasLogged();
    }

    @Test
    void aStoreThatAnswersReadsAndHangsOnWritesDelaysOneCallAndThenNone() throws Exception {
        Store store = closing(Backend.connect(url, Duration.ofSeconds(1)));
        Guard guard = guard(store);

        try (var _ = backend.holdUpWrites(url)) {
            assertThat(spend(guard, 1)).isTrue();
            for (int i = 0; i < 5; i++) {
                pause(200);
                assertThat(guard.executeAsync(X_ME, () -> completedFuture(OK))).isCompleted();
            }
        }

        await(store::isAvailable);
        assertAFreshInstanceCounts(6);
        assertOneOutageWasLogged();
    }

    @Test
    void aJobThatEndsJustAfterAnOutageLosesNoCount() {
        Wire wire = wire(PATIENT);
        Guard guard = guard(wire.store);
        cutOff(wire);
        assertThat(spend(guard, 30)).isTrue();
        guard.close();

        wire.mend();
        // Redis is not dialled again within a quarter of a second.
        pause(300);
        wire.store.close();

        assertAFreshInstanceCounts(30);
    }

    @Test
    void withoutTheStoreAnInstanceGoesOnFromTheTotalThatItLastSaw() {
        Wire wire = wire(PATIENT);
        Guard guard = guard(wire.store);
        assertThat(spend(guard(store()), 80)).isTrue();
        assertThat(spend(guard, 10)).isTrue();

        wire.cut();

        assertThat(spend(guard, 11)).isFalse();
        assertThat(spend(guard, 10)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"emptied", "restarted", "restarted from an old snapshot"})
    void whatTheStoreLosesIsRestoredOnceAndWithNoCallMade(String fault) {
        assumeTrue(fault.equals("emptied")
                || (fault.equals("restarted") ? backend.hasServer() : backend == Backend.REDIS));
        Guard one = guard(store());
        Guard other = guard(store());
        assertThat(spend(one, 10)).isTrue();
        if (fault.endsWith("snapshot")) {
            backend.redis().cli("SAVE");
        }
        one.hold(Scope.account("7"), LATER);
        assertThat(spend(one, 20)).isTrue();
        other.attempt(X_ME.cost(30), () -> window(10, 3, START.plusSeconds(900)));
        eventually(() -> assertThat(used(other, X_ME, "window")).isEqualTo(7));

        if (fault.equals("emptied")) {
            backend.loseData(url);
        } else {
            backend.restart();
        }

        eventually(() -> assertThat(log.ofStores())
                .filteredOn(line -> line.startsWith("INFO"))
                .hasSize(2));
        Guard fresh = guard(store());
        assertThat(fresh.blocks()).map(Block::until).containsExactly(LATER);
        assertThat(used(fresh, X_ME, "window")).isEqualTo(7);
        assertAFreshInstanceCounts(60);
    }

    @Test
    void aCallRightAfterALossFindsNoEmptyBudget() {
        Guard guard = guard(store());
        assertThat(spend(guard, 99)).isTrue();

        backend.loseData(url);

        assertThat(spend(guard, 2)).isFalse();
        assertOneOutageWasLogged();
    }

    @Test
    void anInstanceThatWasCutOffCatchesUpAndResurrectsNothing() {
        Wire wire = wire(PATIENT);
        Guard away = guard(wire.store);
        Guard stayed = guard(store());
        Stream.of("released there", "released here", "extended").forEach(id -> stayed.hold(Scope.account(id), LATER));
        await(() -> away.blocks().size() == 3);
        assertThat(spend(away, 10)).isTrue();
        cutOff(wire);

        stayed.release(Scope.account("released there"));
        stayed.hold(Scope.account("extended"), LATER.plus(HOUR));
        stayed.hold(Scope.account("learned there"), LATER);
        away.release(Scope.account("released here"));
        away.hold(Scope.account("learned here"), LATER);
        assertThat(spend(stayed, 20)).isTrue();
        assertThat(spend(away, 5)).isTrue();
        letBack(wire);

        eventually(() -> Stream.of(away, stayed)
                .forEach(guard -> assertThat(guard.blocks())
                        .map(block -> block.scope().account() + " " + Duration.between(START, block.until()))
                        .containsExactlyInAnyOrder("extended PT2H", "learned there PT1H", "learned here PT1H")));
        assertAFreshInstanceCounts(35);
    }

    @Test
    void aRowThatCannotBeReadIsLoggedAndGetsBackWhatWasSpent() {
        Store store = store();
        Guard guard = guard(store);
        assertThat(spend(guard, 50)).isTrue();
        assertAFreshInstanceCounts(50);
        backend.garbleRows(url);

        assertThat(spend(guard, 1)).isTrue();

        assertAFreshInstanceCounts(51);
        assertThat(log.ofStores()).isNotEmpty().allMatch(line -> line.startsWith("WARN Skipped"));
        assertThat(store.isAvailable()).isTrue();
    }
}
