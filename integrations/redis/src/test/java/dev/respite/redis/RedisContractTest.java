package dev.respite.redis;

import dev.respite.limit.Store;
import dev.respite.testkit.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

@NeedsRedis
class RedisContractTest extends StoreContract {
    @AutoClose
    private static RedisServer redis;

    @AutoClose
    private final Stores stores = new Stores();

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
    }

    @Override
    Store instance() {
        return stores.patient(RedisStore.builder(redis.url()));
    }
}
