package dev.respite;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Reply;
import dev.respite.limit.Allowance;
import dev.respite.limit.Store;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What may happen while a shared store's answer is on its way. */
class SlowStoreTest extends Scenario {
    private final ManualRows rows = new ManualRows();
    private final Store slowStore = rows.store();
    private final Store directStore = rows.otherLink().store();
    private final Guard slow = guardOn(slowStore);
    private final Guard direct = guardOn(directStore);
    private final AtomicInteger sent = new AtomicInteger();
    private CompletableFuture<Boolean> roundTrip;

    private Guard guardOn(Store store) {
        return guard(Platforms.HTTP)
                .budget(Budget.sliding("calls", 5, ofMinutes(10)))
                .store(store)
                .build();
    }

    @AfterEach
    void close() {
        slowStore.close();
        directStore.close();
    }

    private CompletableFuture<Reply> start() {
        roundTrip = rows.holdUp();
        return slow.executeAsync(ITEMS, () -> {
            sent.incrementAndGet();
            return completedFuture(OK);
        });
    }

    private void lapseAStop() {
        slow.hold(Scope.account("a"), START.plusSeconds(1));
        eventually(() -> direct.check(ITEMS).isPresent());
        advance(1);
    }

    private void assertSpent(long used) {
        assertThat(slow.budgets(ITEMS)).extracting(Allowance::used).isEqualTo(List.of(used));
    }

    private void assertStoppedUnsent(CompletableFuture<Reply> result) {
        assertThat(result)
                .failsWithin(10, SECONDS)
                .withThrowableOfType(ExecutionException.class)
                .withCauseInstanceOf(BlockedException.class);
        assertThat(sent).hasValue(0);
        assertSpent(0);
    }

    @Test
    void theCallGoesOnceTheStoreHasAnswered() {
        CompletableFuture<Reply> result = start();
        assertThat(sent).hasValue(0);

        roundTrip.complete(true);

        assertThat(result).succeedsWithin(10, SECONDS).isSameAs(OK);
        assertSpent(1);
    }

    @Test
    void aBlockThatArrivesMeanwhileHoldsTheCallAndItsCostComesBack() {
        CompletableFuture<Reply> result = start();
        direct.hold(Scope.app(), START.plusSeconds(60));
        eventually(() -> !slow.blocks().isEmpty());

        roundTrip.complete(true);

        assertStoppedUnsent(result);
    }

    @Test
    void aCallThatIsCancelledMeanwhileGivesBackItsCost() {
        start().cancel(true);

        roundTrip.complete(true);

        assertSpent(0);
        assertThat(sent).hasValue(0);
    }

    @Test
    void aReplyThatComesAfterItsCallerHasGoneIsClosed() {
        CompletableFuture<Reply> request = new CompletableFuture<>();
        AtomicInteger closed = new AtomicInteger();
        direct.executeAsync(ITEMS, request::minimalCompletionStage).cancel(true);

        request.complete(OK.closing(closed::incrementAndGet));

        assertThat(closed).hasValue(1);
    }

    @Test
    void aProbeThatIsHeldBackMeanwhilePassesItsTurnOn() {
        lapseAStop();
        CompletableFuture<Reply> result = start();
        slow.hold(Scope.app(), START.plusSeconds(60));

        roundTrip.complete(true);

        assertStoppedUnsent(result);
        slow.release(Scope.app());
        assertThat(slow.check(ITEMS)).isEmpty();
    }

    @Test
    void aProbeIsNotHeldBackByItsOwnLease() {
        lapseAStop();
        CompletableFuture<Reply> result = start();

        roundTrip.complete(true);

        assertThat(result).succeedsWithin(10, SECONDS).isSameAs(OK);
        assertThat(waits).isEmpty();
    }

    @Test
    void aCallerThatLosesTheProbeToOneThatSucceedsGoesWithoutWaiting() {
        lapseAStop();
        CompletableFuture<Reply> result = start();
        assertThat(goes(direct, ITEMS)).isTrue();

        roundTrip.complete(true);

        assertThat(result).succeedsWithin(10, SECONDS).isSameAs(OK);
        assertThat(waits).isEmpty();
    }

    @Test
    void aCallerThatLosesTheProbeToOneThatIsRefusedGetsTheNewBlock() {
        lapseAStop();
        CompletableFuture<Reply> result = start();
        direct.hold(Scope.account("a"), START.plusSeconds(60));

        roundTrip.complete(true);

        assertStoppedUnsent(result);
        assertThat(waits).isEmpty();
    }

    @Test
    void callsThatArriveDuringARoundTripShareTheNext() {
        var _ = start();
        int before = rows.trips();
        for (String account : List.of("b", "c", "d", "e")) {
            var _ = slow.executeAsync(ITEMS.account(account), CompletableFuture::new, task -> {});
        }

        CompletableFuture<Boolean> first = roundTrip;
        CompletableFuture<Boolean> second = rows.holdUp();
        first.complete(true);
        assertThat(rows.trips() - before).isEqualTo(1);
        second.complete(true);

        assertThat(direct.budgets(ITEMS.account("e")))
                .extracting(Allowance::used)
                .containsExactly(1L);
    }

    @Test
    void aStoreThatFailsLetsTheCallGo() {
        CompletableFuture<Reply> result = start();
        rows.setDown(true);

        roundTrip.complete(true);

        assertThat(result).succeedsWithin(10, SECONDS).isSameAs(OK);
        assertThat(slowStore.isAvailable()).isFalse();
        assertSpent(1);
    }

    @Test
    void aWriteWhoseAnswerWasLostIsCountedOnce() {
        rows.setLosesAnswers(true);
        assertThat(countAdmitted(slow, ITEMS, 2)).isEqualTo(2);
        assertThat(goes(direct, ITEMS)).isTrue();

        rows.setLosesAnswers(false);
        eventually(slowStore::isAvailable);

        assertSpent(3);
        assertThat(countAdmitted(direct, ITEMS, 9)).isEqualTo(2);
    }

    @Test
    void aListenerThatAsksTheGuardAfterAWaitDoesNotHangTheStore() {
        Guard guard = guard(Platforms.HTTP)
                .store(slowStore)
                .name("asking")
                .timer(wait -> new CompletableFuture<>())
                .build();
        guard.addListener(new GuardListener() {
            @Override
            public void onWaited(Duration time) {
                guard.budgets(ITEMS);
            }
        });
        var flying = Stream.generate(() -> inFlight(guard, ITEMS)).limit(4).toList();
        var waiting = guard.executeAsync(ITEMS, () -> completedFuture(OK));

        roundTrip = rows.holdUp();
        flying.forEach(reply -> reply.complete(OK));
        var _ = roundTrip.completeAsync(() -> true);

        assertThat(waiting).succeedsWithin(10, SECONDS).isSameAs(OK);
    }

    @Test
    void aJobThatIsHeldBackMeanwhileStillHasATurn() {
        countAdmitted(slow, ITEMS, 5);
        Instant turn = refuse(slow, ITEMS.job("first"), OK).retryAt();
        clock.set(turn);
        roundTrip = rows.holdUp();
        var first = slow.executeAsync(ITEMS.job("first"), () -> completedFuture(OK));
        slow.hold(Scope.account("a"), turn.plusSeconds(60));

        roundTrip.complete(true);

        assertStoppedUnsent(first);
        assertThat(slow.cancel("first")).isTrue();
    }

    @Test
    void aQueueOfManyAccountsSharesItsRoundTripsOnceThereIsRoom() {
        Guard guard = guard(Platforms.HTTP)
                .store(slowStore)
                .name("queued")
                .timer(wait -> new CompletableFuture<>())
                .build();
        warmUp(guard, ITEMS);
        guard.hold(Scope.app(), START.plusSeconds(1));
        advance(1);
        var probe = inFlight(guard, ITEMS);
        BlockingQueue<Runnable> woken = new LinkedBlockingQueue<>();
        for (int i = 0; i < 1_000; i++) {
            var _ = guard.executeAsync(
                    ITEMS.account("user" + i), () -> completedFuture(sent.incrementAndGet()), woken::add);
        }

        probe.complete(OK);

        int rounds = 0;
        for (; sent.get() < 1_000; rounds++) {
            eventually(() -> !woken.isEmpty());
            List<Runnable> together = new ArrayList<>();
            woken.drainTo(together);
            together.forEach(Runnable::run);
        }
        assertThat(rounds).isLessThan(200);
    }

    @Test
    void theFirstRoundTripCountsTowardsMaxWait() throws InterruptedException {
        Guard guard = Guard.builder(Platforms.HTTP)
                .clock(clock)
                .budget(Budget.sliding("calls", 1, ofMillis(1_000)))
                .store(slowStore)
                .name("impatient")
                .maxWait(ofMillis(1_100))
                .build();
        Heard heard = new Heard();
        guard.addListener(heard);
        assertThat(goes(guard, ITEMS)).isTrue();
        roundTrip = rows.holdUp();
        var waiting = guard.executeAsync(ITEMS, () -> completedFuture(OK));

        Thread.sleep(200);
        roundTrip.complete(true);

        assertThat(waiting).failsWithin(10, SECONDS);
        assertThat(waiting).isCompletedExceptionally();
        assertThat(heard.events).noneMatch(event -> event.startsWith("waited"));
    }
}
