package dev.respite.redis;

import static dev.respite.redis.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.Guard;
import dev.respite.limit.Block;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.testkit.RedisServer;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What is particular to Redis. The module store-tests has what all stores do. */
@NeedsRedis
class RedisStoreTest {
    private final Instant later = Instant.now().plusSeconds(3600);

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @AutoClose
    private final Instances instances = new Instances();

    private Guard guard(RedisStore.Builder builder) {
        return Guard.builder(Platforms.X).store(instances.store(builder)).build();
    }

    @Test
    void prefixesAndDatabasesShareNothing() {
        Guard prefixed = guard(RedisStore.builder(redis.url()).prefix(" shöp*: "));
        Guard elsewhere = guard(RedisStore.builder(redis.url() + "/1"));
        try (Guard plain = guard(RedisStore.builder(redis.url()))) {
            plain.hold(Scope.app(), later);
        }

        guard(RedisStore.builder(RedisStore.uri(redis.url() + "/1"))).hold(Scope.account("1"), later);
        guard(RedisStore.builder(redis.url()).prefix("shöp*")).hold(Scope.account("2"), later);

        eventually(() -> assertThat(elsewhere.blocks()).map(Block::scope).containsExactly(Scope.account("1")));
        eventually(() -> assertThat(prefixed.blocks()).map(Block::scope).containsExactly(Scope.account("2")));
    }

    @Test
    void theRightsThatTheManualNamesAreEnough() {
        redis.cli("ACL", "SETUSER", "app", "on", ">secret", "~respite:*", "&respite:*", "+@all", "-@dangerous");
        String url = redis.url().replace("//", "//app:secret@");
        Guard other = guard(RedisStore.builder(url));

        guard(RedisStore.builder(url)).hold(Scope.app(), later);

        eventually(() -> assertThat(other.blocks()).hasSize(1));
        assertThat(redis.cli("ACL", "LOG")).isEmpty();
        assertThat(redis.cli("KEYS", "*").lines()).allMatch(key -> Long.parseLong(redis.cli("PTTL", key)) > 0);
    }

    @Test
    void aUsersClientIsLeftAsItWas() {
        try (RedisClient client = RedisClient.create(redis.url())) {
            ClientOptions options = client.getOptions();
            RedisStore store = instances.store(RedisStore.builder(client));
            Guard.builder(Platforms.X).store(store).build().hold(Scope.app(), later);
            redis.restart();
            eventually(() -> assertThat(redis.cli("KEYS", "*:row:*")).isNotEmpty());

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
        assertThatThrownBy(() -> instances.store(RedisStore.builder(redis.url() + "/99")))
                .hasMessageContaining("DB index");
        try (RedisClient withoutUri = RedisClient.create()) {
            assertThatThrownBy(() -> instances.store(RedisStore.builder(withoutUri)))
                    .hasMessageContaining("RedisURI");
        }
        redis.cli("CONFIG", "SET", "requirepass", "right");

        assertThatThrownBy(() -> instances.store(RedisStore.builder(redis.url())))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("NOAUTH");
        assertThatThrownBy(() -> instances.store(RedisStore.builder(redis.url().replace("//", "//:hunter2@"))))
                .hasMessageContaining("WRONGPASS")
                .hasMessageNotContaining("hunter2");
        assertThat(instances
                        .store(RedisStore.builder(redis.url().replace("//", "//:right@")))
                        .isAvailable())
                .isTrue();
    }
}
