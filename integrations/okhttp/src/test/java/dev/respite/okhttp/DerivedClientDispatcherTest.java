package dev.respite.okhttp;

import okhttp3.OkHttpClient;

/** All the same holds for a client that came from {@code newBuilder()} and was not wrapped again. */
class DerivedClientDispatcherTest extends DispatcherTest {
    @Override
    OkHttpClient guarded(OkHttpClient client) {
        return super.guarded(client).newBuilder().build();
    }
}
