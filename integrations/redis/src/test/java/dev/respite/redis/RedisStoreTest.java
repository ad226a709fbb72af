package dev.respite.redis;

import static dev.respite.redis.Fixtures.HOUR;
import static dev.respite.redis.Fixtures.START;
import static dev.respite.redis.Fixtures.await;
import static dev.respite.redis.Fixtures.eventually;
import static dev.respite.redis.Fixtures.receipt;
import static dev.respite.redis.Fixtures.reported;
import static dev.respite.redis.Fixtures.sliding;
import static dev.respite.redis.Fixtures.stop;
import static dev.respite.redis.Fixtures.take;
import static dev.respite.redis.Fixtures.used;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.limit.Hold;
import dev.respite.limit.Ledger;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RedisStoreTest extends OnOwnRedis {
    private static final Call FEED =
            Call.of("GET", "https://graph.facebook.com/v21.0/me/feed").account("42");
    private static final Call USER =
            Call.of("GET", "https://open.tiktokapis.com/v2/user/info/").account("42");
    private static final Reply OK = Reply.of(200, Map.of(), "{}");

    private Guard guard(Platform platform, RedisStore store) {
        return Guard.builder(platform).name("app").clock(clock).store(store).build();
    }

    @Test
    void oneInstancesRefusalStopsAnotherAndOpensItsBreaker() {
        CircuitBreakerRegistry breakers = CircuitBreakerRegistry.ofDefaults();
        Guard other = Guard.builder(Platforms.META)
                .name("app")
                .clock(clock)
                .store(store())
                .circuitBreakerRegistry(breakers)
                .build();

        Block block = guard(Platforms.META, store())
                .attempt(FEED, () -> Reply.of(403, Map.of(), "{\"error\":{\"code\":4}}"))
                .getLeft();

        await(() -> breakers.circuitBreaker("app").getState() == CircuitBreaker.State.OPEN);
        assertThat(other.check(FEED.account("7")).map(Block::until)).contains(block.until());
    }

    @Test
    void aCallWithNoBudgetAsksRedisNothingAndAnAsyncOneHoldsNoThread() {
        RedisStore store = store();
        Guard meta = guard(Platforms.META, store);
        Guard tiktok = guard(Platforms.TIKTOK, store);
        redis.pause();

        CompletableFuture<Reply> unbudgeted = meta.executeAsync(FEED, () -> completedFuture(OK));
        CompletableFuture<Reply> budgeted = tiktok.executeAsync(USER, () -> completedFuture(OK));

        assertThat(unbudgeted).isCompleted();
        assertThat(budgeted).isNotDone();
        redis.resume();
        assertThat(budgeted.join()).isSameAs(OK);
    }

    @Test
    void aListenerThatBlocksHoldsUpNoCallAndNoLaterBlock() {
        Ledger ledger = ledger();
        CompletableFuture<String> thread = new CompletableFuture<>();
        CompletableFuture<Boolean> letGo = new CompletableFuture<>();
        ledger.watch((before, after, time) -> {
            thread.complete(Thread.currentThread().getName());
            letGo.join();
        });
        ledger().merge(stop(Scope.account("7"), now + HOUR), now);
        try {
            assertThat(thread.join()).doesNotContain("lettuce");
            assertThat(take(ledger, now, sliding(1, 6))).isTrue();
            ledger().merge(stop(APP, now + HOUR), now);
            await(() -> ledger.hold(APP) != null);
            assertThat(log.lines()).isEmpty();
        } finally {
            letGo.complete(true);
        }
    }

    @Test
    void aBlockLeavesForTheOthersBeforeItsOwnListenersRun() {
        Ledger ledger = ledger();
        Ledger other = ledger();
        List<Thread> told = new CopyOnWriteArrayList<>();
        ledger.watch((before, after, time) -> {
            await(() -> other.hold(APP) != null);
            told.add(Thread.currentThread());
        });

        ledger.merge(stop(APP, now + HOUR), now);

        assertThat(told).containsExactly(Thread.currentThread());
    }

    @Test
    void aGuardThatOutlivesItsStoreStillFreesWhatHasExpired() {
        RedisStore store = store();
        Guard guard = guard(Platforms.TIKTOK, store);
        store.close();
        WeakReference<String> account = leaveACountAndABlock(guard);

        clock.advance(Duration.ofDays(3));

        await(() -> {
            guard.execute(USER, () -> OK);
            System.gc();
            return account.get() == null;
        });
    }

    private static WeakReference<String> leaveACountAndABlock(Guard guard) {
        String account = UUID.randomUUID().toString();
        guard.execute(USER.account(account), () -> OK);
        guard.hold(Scope.account(account), START.plusSeconds(600));
        return new WeakReference<>(account);
    }

    @Test
    void theCallsInFlightOfAnInstanceCountUntilALeaseAfterItsDeath() {
        RedisStore dying = store();
        Ledger first = dying.open("app", clock);
        Ledger second = ledger();
        first.settle(receipt(10, 2, now + HOUR, now), now);
        assertThat(take(first, now, reported(2))).isTrue();
        clock.advance(Duration.ofMinutes(5));
        long later = clock.millis();
        await(() -> used(second, later, reported(0)) == 10);

        dying.close();

        assertThat(take(second, later + Hold.LEASE - 1, reported(1))).isFalse();
        assertThat(take(second, later + Hold.LEASE, reported(1))).isTrue();
    }

    @Test
    void closingWaitsForWritesAndLeavesTheGuardWorking() {
        RedisStore store = store();
        Guard guard = guard(Platforms.TIKTOK, store);
        IntStream.range(0, 1200).forEach(i -> guard.hold(Scope.account("u" + i), START.plusSeconds(600)));

        store.close();

        assertThat(ledger().holds()).hasSize(1200);
        assertThat(store.isAvailable()).isFalse();
        assertThat(guard.execute(USER, () -> OK)).isSameAs(OK);
        assertThat(log.lines()).isEmpty();
    }

    @Test
    void prefixesAndDatabasesShareNothing() {
        Ledger prefixed = stores.patient(RedisStore.builder(redis.url()).prefix(" shop: "))
                .open("app", clock);
        Ledger elsewhere =
                stores.patient(RedisStore.builder(redis.url() + "/1")).open("app", clock);
        Hold marker = stop(Scope.account("marker"), now + HOUR);

        ledger().merge(stop(APP, now + HOUR), now);
        await(() -> redis.cli("HEXISTS", HOLDS, "app:*").equals("1"));
        stores.patient(RedisStore.builder(RedisURI.create(redis.url() + "/1")))
                .open("app", clock)
                .merge(marker, now);

        await(() -> elsewhere.hold(marker.scope()) != null);
        assertThat(elsewhere.holds()).containsExactly(marker);
        assertThat(prefixed.holds()).isEmpty();
        assertThat(redis.cli("EXISTS", "shop:v1:{app}:holds")).isEqualTo("1");
    }

    @Test
    void aUsersClientIsLeftAsItWas() {
        try (RedisClient client = RedisClient.create(redis.url())) {
            ClientOptions options = client.getOptions();
            RedisStore store = stores.patient(RedisStore.builder(client));
            store.open("app", clock).merge(stop(APP, now + HOUR), now);
            redis.restart();
            await(() -> redis.cli("HEXISTS", HOLDS, "app:*").equals("1"));

            store.close();

            assertThat(client.getOptions()).isSameAs(options);
            assertThat(client.connect().sync().ping()).isEqualTo("PONG");
            eventually(() -> assertThat(redis.cli("CLIENT", "LIST").lines())
                    .as("the user's and redis-cli's")
                    .hasSize(2));
        }
    }

    @Test
    void settingsThatCanNeverWorkAreErrorsAtStartup() {
        assertThatThrownBy(() -> stores.patient(RedisStore.builder(redis.url() + "/99")))
                .hasMessageContaining("DB index");
        try (RedisClient withoutUri = RedisClient.create()) {
            assertThatThrownBy(() -> stores.patient(RedisStore.builder(withoutUri)))
                    .hasMessageContaining("RedisURI");
        }
        redis.cli("CONFIG", "SET", "requirepass", "right");

        assertThatThrownBy(this::store)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("NOAUTH");
        assertThatThrownBy(() -> stores.patient(RedisStore.builder(redis.url().replace("//", "//:hunter2@"))))
                .hasMessageContaining("WRONGPASS")
                .hasMessageNotContaining("hunter2");
        assertThat(stores.patient(RedisStore.builder(redis.url().replace("//", "//:right@")))
                        .isAvailable())
                .isTrue();
    }
}
