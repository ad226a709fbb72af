package dev.respite.redis;

import dev.respite.limit.Store;

class MemoryContractTest extends StoreContract {
    private final Store store = Store.inMemory();

    @Override
    Store instance() {
        return store;
    }
}
