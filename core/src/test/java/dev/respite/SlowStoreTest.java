package dev.respite;

import static java.time.Duration.ofMinutes;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Reply;
import dev.respite.internal.rules.Rulebook;
import dev.respite.limit.Allowance;
import dev.respite.limit.Ledger;
import dev.respite.limit.MemoryLedger;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;

/** What may happen while a shared store's answer is on its way. */
class SlowStoreTest extends Scenario {
    private final MemoryLedger ledger = new MemoryLedger(clock);
    private final CompletableFuture<Void> roundTrip = new CompletableFuture<>();
    private final CompletableFuture<Void> settled = new CompletableFuture<>();
    private final AtomicInteger sent = new AtomicInteger();
    private final Guard direct = guardOn(ledger);

    private Guard guardOn(Ledger store) {
        return guard(Platforms.HTTP)
                .budget(Budget.sliding("calls", 5, ofMinutes(10)))
                .store((app, time) -> store)
                .build();
    }

    private Guard slowTo(String name) {
        return guardOn(slow(name));
    }

    /** A ledger that gets the calls of one method only after the round trip. */
    private Ledger slow(String name) {
        return (Ledger) Proxy.newProxyInstance(
                Ledger.class.getClassLoader(), new Class<?>[] {Ledger.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals(name)) {
                        return roundTrip.thenCompose(done -> (CompletableFuture<?>) invoke(method, arguments));
                    }
                    Object answer = invoke(method, arguments);
                    if (method.getName().equals("settle")) {
                        settled.complete(null);
                    }
                    return answer;
                });
    }

    private Object invoke(Method method, Object[] arguments) {
        return ReflectionSupport.invokeMethod(method, ledger, arguments);
    }

    private CompletableFuture<Reply> start(Guard guard) {
        return guard.executeAsync(ITEMS, () -> {
            sent.incrementAndGet();
            return completedFuture(OK);
        });
    }

    private void lapseAStop() {
        direct.hold(Scope.account("a"), START.plusSeconds(1));
        advance(1);
    }

    private void assertSpent(long used) {
        assertThat(direct.budgets(ITEMS)).extracting(Allowance::used).isEqualTo(List.of(used));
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
        CompletableFuture<Reply> result = start(slowTo("take"));
        assertThat(sent).hasValue(0);

        roundTrip.complete(null);

        assertThat(result).succeedsWithin(10, SECONDS).isSameAs(OK);
        assertSpent(1);
    }

    @Test
    void aBlockThatArrivesMeanwhileHoldsTheCallAndItsCostComesBack() {
        CompletableFuture<Reply> result = start(slowTo("take"));

        direct.hold(Scope.app(), START.plusSeconds(60));
        roundTrip.complete(null);

        assertStoppedUnsent(result);
    }

    @Test
    void aCallThatIsCancelledMeanwhileGivesBackItsCost() {
        start(slowTo("take")).cancel(true);

        roundTrip.complete(null);

        assertThat(settled).succeedsWithin(10, SECONDS);
        assertThat(sent).hasValue(0);
        assertSpent(0);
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
        CompletableFuture<Reply> result = start(slowTo("take"));

        direct.hold(Scope.app(), START.plusSeconds(60));
        roundTrip.complete(null);

        assertStoppedUnsent(result);
        direct.release(Scope.app());
        assertThat(direct.check(ITEMS)).isEmpty();
    }

    @Test
    void aBlockThatArrivesDuringTheLeaseHoldsAProbeWhoseBudgetsAnswerAtOnce() {
        lapseAStop();
        CompletableFuture<Reply> result = start(slowTo("lease"));

        direct.hold(Scope.app(), START.plusSeconds(60));
        roundTrip.complete(null);

        assertStoppedUnsent(result);
    }

    @Test
    void soDoesOneThatArrivesDuringTheLeaseOfAProbeWithNoBudget() {
        lapseAStop();
        Ledger slow = slow("lease");
        CompletableFuture<Reply> result =
                start(guard(Platforms.HTTP).store((app, time) -> slow).build());

        direct.hold(Scope.app(), START.plusSeconds(60));
        roundTrip.complete(null);

        assertStoppedUnsent(result);
    }

    @Test
    void aProbeIsNotHeldBackByItsOwnLease() {
        lapseAStop();
        CompletableFuture<Reply> result = start(slowTo("take"));

        roundTrip.complete(null);

        assertThat(result).succeedsWithin(10, SECONDS).isSameAs(OK);
        assertThat(waits).isEmpty();
    }

    @Test
    void aCallerThatLosesTheProbeToOneThatSucceedsGoesWithoutWaiting() {
        lapseAStop();
        CompletableFuture<Reply> result = start(slowTo("lease"));

        assertThat(goes(direct, ITEMS)).isTrue();
        roundTrip.complete(null);

        assertThat(result).succeedsWithin(10, SECONDS).isSameAs(OK);
        assertThat(waits).isEmpty();
    }

    @Test
    void aCallerThatLosesTheProbeToOneThatIsRefusedGetsTheNewBlock() {
        lapseAStop();
        CompletableFuture<Reply> result = start(slowTo("lease"));

        direct.hold(Scope.account("a"), START.plusSeconds(60));
        roundTrip.complete(null);

        assertStoppedUnsent(result);
        assertThat(waits).isEmpty();
    }

    @Test
    void aCallerThatLosesItsSecondProbeGivesUpTheFirst() {
        Scope route = Scope.account("a")
                .bucket(Rulebook.stateless(Platforms.HTTP).route(ITEMS).name());
        direct.hold(route, START.plusSeconds(1));
        lapseAStop();
        CompletableFuture<Reply> result = start(slowTo("lease"));

        direct.hold(route, START.plusSeconds(60));
        roundTrip.complete(null);

        assertStoppedUnsent(result);
        assertThat(ledger.hold(Scope.account("a")).leasedUntil()).isZero();
    }

    @Test
    void aStoreThatFailsLetsTheCallGo() {
        CompletableFuture<Reply> result = start(slowTo("take"));

        try (Log log = new Log()) {
            roundTrip.completeExceptionally(new IOException("gone"));

            assertThat(result).succeedsWithin(10, SECONDS).isSameAs(OK);
            assertThat(log.lines()).singleElement().asString().startsWith("Ignored a fault in the store");
        }
    }
}
