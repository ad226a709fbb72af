package dev.respite;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.http.Call;
import dev.respite.limit.Allowance;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whom a call inside a guarded lambda is charged to, and at what price and priority. */
class InnerCallsTest extends Scenario {
    private final Guard guard = guard(Platforms.HTTP)
            .budget(Budget.sliding("calls", 10, ofMinutes(1)))
            .build();

    private long used(Call call) {
        return guard.budgets(call).stream().mapToLong(Allowance::used).sum();
    }

    @Test
    void aCallForAnotherAccountIsChargedToThatAccountAlone() {
        Call other = ITEMS.account("b");

        assertThat(guard.execute(ITEMS, () -> goes(guard, other))).isTrue();

        assertThat(used(ITEMS)).isZero();
        assertThat(used(other)).isEqualTo(1);
    }

    @Test
    void aCallWithAPriceOfItsOwnPaysThatInstead() {
        assertThat(guard.execute(ITEMS.cost(2), () -> goes(guard, ITEMS.cost(5))))
                .isTrue();

        assertThat(used(ITEMS)).isEqualTo(5);
    }

    @Test
    void callsInsideABackgroundLambdaLeaveTheReserve() {
        Call read = Call.of("GET", ITEMS.uri()).account("a");

        assertThat(guard.execute(read.background(), () -> countAdmitted(guard, read, 12)))
                .isEqualTo(8);
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 2"})
    void onAPoolsWorkerOnlyACallFromAnotherTaskPaysForItself(boolean anotherTask, long charged) {
        Callable<Boolean> inner = () -> goes(guard, ITEMS);
        Callable<Boolean> outer = () -> guard.execute(
                ITEMS, () -> anotherTask ? ForkJoinTask.adapt(inner).invoke() : inner.call());
        ForkJoinPool pool = new ForkJoinPool(1);

        // Waiting for the pool's own future could run the task on this thread.
        var went = CompletableFuture.supplyAsync(ForkJoinTask.adapt(outer)::invoke, pool);
        pool.shutdown();

        assertThat(went).succeedsWithin(ofMinutes(1)).isEqualTo(true);
        assertThat(used(ITEMS)).isEqualTo(charged);
    }

    @Test
    void aBodySpentTwoLambdasDownIsNotSentAgain() {
        AtomicInteger sent = new AtomicInteger();
        Guard.Send<Object, RuntimeException> send = () -> sent.incrementAndGet() == 1 ? retryAfter(1) : OK;

        assertThatThrownBy(() ->
                        guard.execute(ITEMS, () -> guard.execute(ITEMS, () -> guard.execute(ITEMS.oneShot(), send))))
                .isInstanceOf(BlockedException.class);

        assertThat(sent).hasValue(1);
    }
}
