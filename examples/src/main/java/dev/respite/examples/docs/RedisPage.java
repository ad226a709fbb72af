package dev.respite.examples.docs;

import dev.respite.Guard;
import dev.respite.platform.Platforms;
import dev.respite.redis.RedisStore;
import io.lettuce.core.cluster.RedisClusterClient;
import java.time.Duration;

/** The snippets of docs/redis.md. */
final class RedisPage {
    private RedisPage() {}

    static Guard share() {
        RedisStore store = RedisStore.connect("redis://localhost:6379");
        Guard guard = Guard.builder(Platforms.META).name("meta").store(store).build();
        return guard;
    }

    static RedisStore withOwnClient(RedisClusterClient client) {
        RedisStore store = RedisStore.builder(client)
                .prefix("scheduler")
                .timeout(Duration.ofMillis(200))
                .build();
        return store;
    }
}
