package dev.respite.redis;

import java.util.ArrayList;
import java.util.List;

/** Builds the stores of one test, and closes them after it. */
final class Stores implements AutoCloseable {
    private final List<RedisStore> built = new ArrayList<>();

    RedisStore patient(RedisStore.Builder builder) {
        return of(builder.timeout(Fixtures.PATIENT));
    }

    RedisStore of(RedisStore.Builder builder) {
        RedisStore store = builder.build();
        built.add(store);
        return store;
    }

    @Override
    public void close() {
        built.forEach(RedisStore::close);
    }
}
