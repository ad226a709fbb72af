package dev.respite.okhttp;

import dev.respite.Guard;
import dev.respite.http.Call;
import java.io.IOException;
import okhttp3.FormBody;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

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
        return new GuardedCall(guard, call, chain).run();
    }

    private static Call describe(Request request) {
        Call call = Responses.callOf(request);
        CallTag tag = request.tag(CallTag.class);
        call = tag == null ? call : tag.describe(call);
        RequestBody body = request.body();
        call = body != null && (body.isOneShot() || body.isDuplex()) ? call.oneShot() : call;
        return call.accountFromToken(authorization(request));
    }

    /** The header, or its equal for a token that travels in a form, as Meta's may. */
    private static @Nullable String authorization(Request request) {
        String header = request.header("Authorization");
        if (header == null && request.body() instanceof FormBody form) {
            for (int i = 0; i < form.size(); i++) {
                if (form.encodedName(i).equals("access_token")) {
                    return "Bearer " + form.value(i);
                }
            }
        }
        return header;
    }
}
