package dev.respite.redis;

import static dev.respite.redis.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Allowance;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.testkit.RedisServer;
import dev.respite.testkit.SettableClock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A replica that lacks the last writes becomes the master. The instances find it, and give it what it lacks. */
@NeedsRedis
class FailoverTest {
    private static final Call CALL =
            Call.of("GET", "https://api.example.com/items").account("42");

    private final SettableClock clock = SettableClock.at(Instant.parse("2019-03-10T15:00:00Z"));

    private Guard guard(RedisStore store) {
        return Guard.builder(Platforms.HTTP)
                .clock(clock)
                .store(store)
                .budget(Budget.daily("day", 100, ZoneOffset.UTC))
                .build();
    }

    private static void call(Guard guard) {
        guard.execute(CALL, () -> Reply.of(200, Map.of(), ""));
    }

    private void survives(
            Supplier<RedisStore.Builder> settings, RedisServer master, RedisServer replica, Runnable promote) {
        try (Instances instances = new Instances()) {
            Guard one = guard(instances.store(settings.get()));
            Guard other = guard(instances.store(settings.get()));
            call(one);
            eventually(() -> assertThat(replica.cli("KEYS", "*:row:*")).isNotEmpty());
            master.cli("ACL", "SETUSER", "default", "-psync", "-sync");
            master.cli("CLIENT", "KILL", "TYPE", "replica");
            call(other);
            one.hold(Scope.account("before"), clock.instant().plusSeconds(600));

            master.kill();
            call(one);
            promote.run();
            other.hold(Scope.account("after"), clock.instant().plusSeconds(600));

            eventually(() -> assertThat(one.blocks()).hasSize(2));
            Guard fresh = guard(instances.store(settings.get()));
            eventually(() -> assertThat(fresh.blocks()).hasSize(2));
            eventually(
                    () -> assertThat(fresh.budgets(CALL)).map(Allowance::used).containsExactly(3L));
        }
    }

    @Test
    void behindASentinel() {
        try (RedisServer master = RedisServer.start("--repl-diskless-sync-delay", "0");
                RedisServer replica = RedisServer.start("--replicaof", "127.0.0.1", "" + master.port());
                RedisServer sentinel = RedisServer.startSentinel()) {
            eventually(() -> assertThat(replica.cli("ROLE")).contains("connected"));
            sentinel.cli("SENTINEL", "MONITOR", "main", "127.0.0.1", "" + master.port(), "1");
            String url = "redis-sentinel://127.0.0.1:" + sentinel.port() + "#main";

            survives(
                    () -> RedisStore.builder(url),
                    master,
                    replica,
                    () -> eventually(() -> assertThat(sentinel.cli("SENTINEL", "FAILOVER", "main"))
                            .isEqualTo("OK")));
        }
    }

    @Test
    void inACluster() {
        try (Cluster cluster = new Cluster()) {
            RedisServer master = cluster.ownerOf(new Layout("respite").log());
            RedisServer replica = cluster.addNode();
            eventually(() -> assertThat(replica.cli("CLUSTER", "INFO")).contains("cluster_slots_assigned:16384"));
            String id = master.cli("CLUSTER", "MYID");
            eventually(() -> assertThat(replica.cli("CLUSTER", "REPLICATE", id)).isEqualTo("OK"));

            survives(
                    () -> RedisStore.builder(cluster.client),
                    master,
                    replica,
                    () -> replica.cli("CLUSTER", "FAILOVER", "TAKEOVER"));
        }
    }
}
