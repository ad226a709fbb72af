package dev.respite.redis;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The stores of one test, each of which stands for an instance. */
final class Instances implements AutoCloseable {
    private final List<RedisStore> stores = new CopyOnWriteArrayList<>();

    /** No busy machine reaches its timeout, so that a test never falls back on local state by accident. */
    RedisStore store(RedisStore.Builder builder) {
        RedisStore store = builder.timeout(Duration.ofSeconds(20)).build();
        stores.add(store);
        return store;
    }

    @Override
    public void close() {
        stores.forEach(RedisStore::close);
    }
}
