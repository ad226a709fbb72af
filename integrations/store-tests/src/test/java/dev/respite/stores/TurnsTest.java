package dev.respite.stores;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Allowance;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.testkit.SimulatedX;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs keep their turns whichever instance they come back to. */
@ParameterizedClass
@EnumSource(Backend.class)
class TurnsTest extends OnStore {
    private List<Guard> instances(int count, Supplier<GuardBuilder> instance) {
        return Stream.generate(() -> instance.get().build()).limit(count).toList();
    }

    private List<Guard> twoOfThreeAMinute() {
        return instances(2, () -> instance(Platforms.HTTP).budget(Budget.sliding("minute", 3, MINUTE)));
    }

    private static Instant turnOf(Guard guard, String job) {
        return guard.attempt(ITEMS.job(job), () -> OK).getLeft().retryAt();
    }

    private static void spendAll(Guard guard) {
        IntStream.range(0, 3).forEach(i -> goes(guard, ITEMS));
        assertThat(used(guard, ITEMS, "minute")).isEqualTo(3);
    }

    @Test
    void jobsHeldOnTwoInstancesGoInOrderAndEachAtItsFirstReturn() {
        List<Guard> guards = twoOfThreeAMinute();
        spendAll(guards.get(0));

        List<Instant> turns = IntStream.range(0, 12)
                .mapToObj(job -> turnOf(guards.get(job % 2), "job" + job))
                .toList();

        assertThat(turns).isSorted().doesNotHaveDuplicates();
        for (int job = 0; job < turns.size(); job++) {
            clock.set(turns.get(job));
            Guard theOtherOne = guards.get((job + 1) % 2);
            assertThat(goes(theOtherOne, ITEMS.job("job" + job)))
                    .as("job %d", job)
                    .isTrue();
            assertThat(used(theOtherOne, ITEMS, "minute")).isLessThanOrEqualTo(3);
        }
        assertThat(clock.instant()).isBefore(START.plusSeconds(270));
    }

    @Test
    void aJobThatAsksAgainElsewhereGetsTheSameTurnAndNoNewcomerTakesIt() {
        List<Guard> guards = twoOfThreeAMinute();
        spendAll(guards.get(0));
        List<Instant> turns =
                Stream.of("a", "b", "c").map(job -> turnOf(guards.get(0), job)).toList();

        assertThat(Stream.of("a", "b", "c").map(job -> turnOf(guards.get(1), job)))
                .isEqualTo(turns);

        clock.set(turns.get(2));
        assertThat(goes(guards.get(1), ITEMS)).isFalse();
        assertThat(Stream.of("a", "b", "c")).allMatch(job -> goes(guards.get(1), ITEMS.job(job)));
    }

    @Test
    void aTurnThatIsGivenUpElsewhereGoesToTheNextJob() {
        List<Guard> guards = twoOfThreeAMinute();
        spendAll(guards.get(0));
        Stream.of("a", "b", "c").forEach(job -> turnOf(guards.get(0), job));

        guards.get(1).cancel("c");

        assertThat(turnOf(guards.get(1), "d")).isBefore(START.plusSeconds(70));
    }

    @Test
    void aBlockFromOneInstanceMovesTheTurnsOnAllAndKeepsTheirOrder() {
        List<Guard> guards = twoOfThreeAMinute();
        spendAll(guards.get(0));
        List<Instant> turns = IntStream.range(0, 9)
                .mapToObj(job -> turnOf(guards.get(job % 2), "job" + job))
                .toList();
        Instant blockEnds = START.plus(HOUR);
        guards.get(0).hold(Scope.account("42"), blockEnds);
        await(() -> !guards.get(1).blocks().isEmpty());

        List<Instant> moved = new ArrayList<>();
        for (int job = 0; job < turns.size(); job++) {
            clock.set(turns.get(job));
            moved.add(turnOf(guards.get((job + 1) % 2), "job" + job));
        }

        assertThat(moved).isSorted().doesNotHaveDuplicates().allMatch(turn -> !turn.isBefore(blockEnds));
        for (int job = 0; job < moved.size(); job++) {
            clock.set(moved.get(job));
            Guard guard = guards.get(job % 2);
            assertThat(goes(guard, ITEMS.job("job" + job))).as("job %d", job).isTrue();
            // Waits until the store has the reply, which the other instance is about to count on.
            guard.budgets(ITEMS);
        }
    }

    @Test
    void aCostlyJobGoesInItsTurnBesideAnotherInstancesSteadyLoad() {
        List<Guard> guards = instances(2, () -> instance(Platforms.HTTP).budget(Budget.sliding("minute", 16, MINUTE)));
        Call costly = ITEMS.cost(5).job("costly");
        Runnable cheapCall = () -> {
            clock.advance(Duration.ofSeconds(5));
            goes(guards.get(0), ITEMS);
            assertThat(used(guards.get(0), ITEMS, "minute")).isLessThanOrEqualTo(16);
        };
        IntStream.range(0, 24).forEach(_ -> cheapCall.run());
        Instant asked = clock.instant();

        Instant turn = guards.get(1).attempt(costly, () -> OK).getLeft().retryAt();
        while (clock.instant().isBefore(turn)) {
            cheapCall.run();
        }

        assertThat(turn).isBefore(asked.plus(MINUTE));
        assertThat(goes(guards.get(1), costly)).isTrue();
    }

    @Test
    void aTenantGoesAheadOfAnothersBacklogOnARateThatWasLearnedElsewhere() {
        List<Guard> guards = instances(2, () -> instance(Platforms.HTTP));
        Guard first = guards.get(0);
        Reply bare = Reply.of(429, Map.of(), "");
        IntStream.range(0, 5).forEach(i -> first.attempt(ITEMS.account("refused" + i), () -> bare));
        await(() ->
                guards.get(1).blocks().stream().anyMatch(block -> block.scope().isAppWide()));
        Call big = ITEMS.account("big").tenant("big");

        List<Instant> backlog = IntStream.range(0, 40)
                .mapToObj(job -> guards.get(job % 2)
                        .attempt(big.job("big" + job), () -> OK)
                        .getLeft()
                        .retryAt())
                .toList();
        Instant small = guards.get(1)
                .attempt(ITEMS.account("small").tenant("small").job("small"), () -> OK)
                .getLeft()
                .retryAt();

        assertThat(small).isBefore(backlog.get(3));
    }

    @Test
    void whatAnOutsiderSpendsIsLeftForItByEveryInstance() {
        SimulatedX x = new SimulatedX(clock).limit(10, Duration.ofMinutes(15));
        List<Guard> guards = instances(2, () -> instance(Platforms.X));
        for (int window = 0; window < 2; window++) {
            Guard guard = guards.get(window);
            guard.attempt(X_ME, () -> send(x, X_ME));
            IntStream.range(0, 3).forEach(i -> send(x, X_ME));
            guard.attempt(X_ME, () -> send(x, X_ME));
            assertThat(guard.budgets(X_ME)).extracting(Allowance::used).contains(5L);
            clock.advance(Duration.ofSeconds(902));
        }

        assertThat(guards.get(0).estimate(X_ME, 7).through()).isEqualTo(clock.instant());
        assertThat(guards.get(0).estimate(X_ME, 8).through()).isAfter(clock.instant());
    }

    @Test
    void aColdBurstOverFourInstancesIsNotRefused() {
        SimulatedX x = new SimulatedX(clock).limit(10, Duration.ofMinutes(15));
        List<Guard> guards = instances(4, () -> instance(Platforms.X).maxWait(Duration.ofSeconds(20)));

        List<CompletableFuture<Reply>> calls = IntStream.range(0, 60)
                .mapToObj(i -> guards.get(i % 4).executeAsync(X_ME, () -> {
                    Reply reply = send(x, X_ME);
                    return new CompletableFuture<Reply>().completeOnTimeout(reply, 100, MILLISECONDS);
                }))
                .toList();

        await(() -> calls.stream().allMatch(CompletableFuture::isDone));
        assertThat(x.accepted()).isEqualTo(10);
        assertThat(x.refused()).isZero();
    }
}
