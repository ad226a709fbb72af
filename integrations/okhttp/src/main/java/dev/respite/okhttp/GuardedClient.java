package dev.respite.okhttp;

import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/** A client whose enqueued calls leave the dispatcher while they wait. An interceptor alone cannot give its place up. */
final class GuardedClient extends OkHttpClient {
    GuardedClient(Builder builder) {
        super(builder);
    }

    @Override
    public Call newCall(Request request) {
        return ResumableCall.around(super.newCall(request), this);
    }
}
