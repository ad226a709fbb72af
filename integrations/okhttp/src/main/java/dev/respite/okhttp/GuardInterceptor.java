package dev.respite.okhttp;

import static java.util.Objects.requireNonNull;

import dev.respite.Guard;
import dev.respite.http.Call;
import java.io.IOException;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Describes each request to a guard, and sends it through that guard. */
record GuardInterceptor(Guard guard) implements Interceptor {
    @Override
    public Response intercept(Chain chain) throws IOException {
        Call call;
        try {
            call = describe(chain.request());
        } catch (IllegalArgumentException e) {
            // An unchecked exception would kill the thread of an enqueued call.
            throw new IOException(e.getMessage(), e);
        }
        ResumableCall enqueued = ResumableCall.of(chain.call());
        return enqueued == null
                ? requireNonNull(new GuardedCall(guard, call).run(chain, false))
                : enqueued.send(guard, call, chain);
    }

    static Call describe(Request request) {
        Call call = Responses.callOf(request);
        RequestBody body = request.body();
        call = body == null ? call : RequestBodies.describe(call, body);
        CallTag tag = request.tag(CallTag.class);
        return (tag == null ? call : tag.describe(call)).accountFromHeaders(request::header);
    }
}
