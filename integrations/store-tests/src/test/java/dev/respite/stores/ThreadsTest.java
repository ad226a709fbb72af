package dev.respite.stores;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.GuardListener;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.limit.Store;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Who waits for the store, on which threads the application's code runs, and what closing leaves behind. */
@ParameterizedClass
@EnumSource(value = Backend.class, mode = EnumSource.Mode.EXCLUDE, names = "MEMORY")
class ThreadsTest extends OnStore {
    private static final Call TIKTOK_USER = call("GET", "https://open.tiktokapis.com/v2/user/info/");

    @Test
    void aCallWithNoBudgetAsksTheStoreNothingAndAnAsyncOneHoldsNoThread() {
        Wire wire = wire(PATIENT);
        Guard tiktok = instance(Platforms.TIKTOK, wire.store).build();
        Guard http = instance(Platforms.HTTP, wire.store).name("http").build();
        // So many replies show that the route has no limit to report.
        IntStream.range(0, 40).forEach(i -> goes(http, ITEMS));
        http.budgets(ITEMS);
        wire.stall();

        CompletableFuture<Reply> unbudgeted = http.executeAsync(ITEMS, () -> completedFuture(OK));
        CompletableFuture<Reply> budgeted = tiktok.executeAsync(TIKTOK_USER, () -> completedFuture(OK));

        assertThat(unbudgeted).isCompleted();
        assertThat(budgeted).isNotDone();
        wire.mend();
        assertThat(budgeted.join()).isSameAs(OK);
    }

    @Test
    void anAsyncCallMayMakeABlockingOneFromItsLambda() {
        Guard guard = instance(Platforms.TIKTOK).build();

        List<CompletableFuture<Reply>> calls = IntStream.range(0, 20)
                .mapToObj(i -> guard.executeAsync(
                                TIKTOK_USER.account("u" + i),
                                () -> completedFuture(guard.budgets(TIKTOK_USER).isEmpty() ? null : OK))
                        .thenApply(reply -> guard.execute(TIKTOK_USER, () -> reply)))
                .toList();

        assertThat(calls).map(CompletableFuture::join).containsOnly(OK);
        assertThat(log.ofStores()).isEmpty();
    }

    @Test
    void anObserversListenerMayAskTheStore() {
        CompletableFuture<Guard> guard = new CompletableFuture<>();
        List<Long> seen = new CopyOnWriteArrayList<>();
        guard.complete(instance(Platforms.HTTP)
                .budget(Budget.sliding("one", 1, MINUTE))
                .observeOnly(true)
                .listener(new GuardListener() {
                    @Override
                    public void onHeldBack(Block block) {
                        seen.add(used(guard.join(), ITEMS, "one"));
                    }
                })
                .build());

        assertThat(goes(guard.join(), ITEMS)).isTrue();
        assertThat(goes(guard.join(), ITEMS)).isTrue();

        assertThat(seen).containsExactly(1L);
    }

    @Test
    void aListenerThatBlocksHoldsUpNoCallAndNoLaterBlock() {
        CompletableFuture<String> thread = new CompletableFuture<>();
        CompletableFuture<Boolean> letGo = new CompletableFuture<>();
        Guard guard = instance(Platforms.TIKTOK)
                .listener(new GuardListener() {
                    @Override
                    public void onBlockStarted(Block block) {
                        thread.complete(Thread.currentThread().getName());
                        letGo.join();
                    }
                })
                .build();
        Guard other = instance(Platforms.TIKTOK).build();
        other.hold(Scope.account("7"), START.plus(HOUR));
        try {
            assertThat(thread.join()).doesNotContain("lettuce", "jdbc");
            other.hold(Scope.account("8"), START.plus(HOUR));
            await(() -> guard.check(TIKTOK_USER.account("8")).isPresent());
            assertThat(goes(guard, TIKTOK_USER)).isTrue();
            assertThat(log.ofStores()).isEmpty();
        } finally {
            letGo.complete(true);
        }
    }

    @Test
    void aBlockLeavesForTheOthersBeforeItsOwnListenersRun() {
        Guard other = instance(Platforms.X).build();
        List<Thread> told = new CopyOnWriteArrayList<>();
        Guard guard = instance(Platforms.X)
                .listener(new GuardListener() {
                    @Override
                    public void onBlockStarted(Block block) {
                        await(() -> !other.blocks().isEmpty());
                        told.add(Thread.currentThread());
                    }
                })
                .build();

        guard.hold(Scope.app(), START.plus(HOUR));

        assertThat(told).containsExactly(Thread.currentThread());
    }

    @Test
    void closingWaitsForWritesAndLeavesTheGuardWorking() {
        Store store = store();
        Guard guard = instance(Platforms.TIKTOK, store).build();
        IntStream.range(0, 1200).forEach(i -> guard.hold(Scope.account("u" + i), START.plus(HOUR)));

        store.close();

        assertThat(instance(Platforms.TIKTOK).build().blocks()).hasSize(1200);
        assertThat(store.isAvailable()).isFalse();
        assertThat(goes(guard, TIKTOK_USER)).isTrue();
        assertThat(log.ofStores()).isEmpty();
    }

    @Test
    void aGuardThatOutlivesItsStoreStillFreesWhatHasExpired() {
        Store store = store();
        Guard guard = instance(Platforms.TIKTOK, store).build();
        store.close();
        WeakReference<String> account = leaveACountAndABlock(guard);

        clock.advance(Duration.ofDays(3));

        await(() -> {
            goes(guard, TIKTOK_USER);
            System.gc();
            pause(100);
            return account.get() == null;
        });
    }

    private static WeakReference<String> leaveACountAndABlock(Guard guard) {
        String account = UUID.randomUUID().toString();
        goes(guard, TIKTOK_USER.account(account));
        guard.hold(Scope.account(account), START.plus(HOUR));
        return new WeakReference<>(account);
    }
}
