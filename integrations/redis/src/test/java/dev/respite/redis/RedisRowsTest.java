package dev.respite.redis;

import static dev.respite.spi.RowStore.ABSENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.contract.RowStoreContract;
import dev.respite.spi.RowStore;
import dev.respite.spi.RowStore.Write;
import dev.respite.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@NeedsRedis
class RedisRowsTest extends RowStoreContract {
    private final Layout layout = new Layout("respite");

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @Override
    protected RowStore connect() {
        return RedisRows.connect(Server.of(RedisUrls.parse(redis.url())), "respite", Duration.ofSeconds(20));
    }

    @ParameterizedTest
    @ValueSource(strings = {"flush", "restart", "old snapshot", "falling behind"})
    void whatMayHaveBeenMissedIsAGap(String fault) {
        String cursor = await(other.changes(null)).next();
        redis.cli("SAVE");

        switch (fault) {
            case "flush" -> redis.cli("FLUSHALL");
            case "restart" -> {
                redis.cli("FLUSHALL");
                redis.restart();
            }
            case "old snapshot" -> redis.restart();
            default ->
                IntStream.range(0, 11)
                        .forEach(version -> write(IntStream.range(0, 1_000)
                                .mapToObj(key -> announce("k" + key, version, version + 1))
                                .toArray(Write[]::new)));
        }

        until(() -> await(other.changes(cursor).handle((changes, failure) -> failure == null && changes.gap())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"CONFIG SET maxmemory 1", "CONFIG SET min-replicas-to-write 1", "REPLICAOF"})
    void aRedisThatTakesNoWritesCanStillBeRead(String command) {
        write(announce("a", ABSENT, 1));
        try (RedisServer silentMaster = RedisServer.start()) {
            silentMaster.pause();
            redis.cli(command.replace("REPLICAOF", "REPLICAOF 127.0.0.1 " + silentMaster.port())
                    .split(" "));

            assertThatThrownBy(() -> write(announce("a", 1, 2))).hasMessageMatching(".*(OOM|NOREPLICAS|READONLY).*");

            assertThat(swap(one, app, announce("a", ABSENT, 2)).current()).hasSize(1);
            write(Write.check("a", 1));
            assertThat(listed(app)).containsExactly("a");
            assertThat(await(other.changes(await(other.changes(null)).next())).gap())
                    .isFalse();
        }
    }

    @Test
    void aChangeWhoseMessageWasLostIsFound() {
        String cursor = await(other.changes(null)).next();
        redis.cli("ACL", "SETUSER", "default", "-publish");

        write(announce("a", ABSENT, 1));

        hear(cursor, List.of("a 1 "));
    }

    @Test
    void aFlushOfTheScriptsIsNoFault() {
        write(put("a", ABSENT, 1, ""));
        redis.cli("SCRIPT", "FLUSH");

        write(put("a", 1, 2, ""));
    }

    @Test
    void keysOfTheWrongTypeAreBegunAgain() {
        List.of(layout.log(), layout.index(app), layout.rows(app) + "a").forEach(key -> redis.cli("LPUSH", key, "x"));
        redis.cli("SET", layout.rows(app) + "b", "short");

        assertThat(listed(app)).isEmpty();
        assertThat(load("a", "b")).isEmpty();
        write(announce("a", ABSENT, 1), announce("b", ABSENT, 1));

        assertThat(listed(app)).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void everyKeyExpires() {
        write(announce("a", ABSENT, 1));

        assertThat(redis.cli("INFO", "keyspace")).contains("keys=3,expires=3");
    }
}
