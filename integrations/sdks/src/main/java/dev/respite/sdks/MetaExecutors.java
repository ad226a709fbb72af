package dev.respite.sdks;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.APIException;
import com.facebook.ads.sdk.APIException.FailedRequestException;
import com.facebook.ads.sdk.APIRequest.IAsyncRequestExecutor;
import com.facebook.ads.sdk.APIRequest.IRequestExecutor;
import com.facebook.ads.sdk.APIRequest.ResponseWrapper;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.SettableFuture;
import java.io.IOException;
import java.util.Map;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Response;

/** The two hooks of Meta's SDK. A request calls {@code execute}, and a batch calls {@code sendPost}. */
final class MetaExecutors {
    private MetaExecutors() {}

    record Blocking(MetaConnections connections, MetaRequests requests) implements IRequestExecutor {
        @Override
        public ResponseWrapper execute(String method, String url, Map<String, Object> parameters, APIContext context)
                throws APIException, IOException {
            if (method.equals("GET")) {
                return connections.get(url, parameters, context);
            }
            if (MetaConnections.canWrite(url, parameters)) {
                return connections.write(method, url, parameters, context);
            }
            Response response =
                    requests.newCall(method, url, parameters, context).execute();
            ResponseWrapper reply = MetaRequests.read(response);
            if (response.code() >= 400) {
                throw new FailedRequestException(reply.getHeader(), reply.getBody(), null);
            }
            return reply;
        }

        @Override
        public ResponseWrapper sendGet(String url, Map<String, Object> parameters, APIContext context)
                throws APIException, IOException {
            return execute("GET", url, parameters, context);
        }

        @Override
        public ResponseWrapper sendPost(String url, Map<String, Object> parameters, APIContext context)
                throws APIException, IOException {
            return execute("POST", url, parameters, context);
        }

        @Override
        public ResponseWrapper sendDelete(String url, Map<String, Object> parameters, APIContext context)
                throws APIException, IOException {
            return execute("DELETE", url, parameters, context);
        }
    }

    /** As with the SDK's own, the future holds the reply whatever its status. */
    record Async(MetaRequests requests) implements IAsyncRequestExecutor {
        @Override
        public ListenableFuture<ResponseWrapper> execute(
                String method, String url, Map<String, Object> parameters, APIContext context) throws IOException {
            SettableFuture<ResponseWrapper> reply = SettableFuture.create();
            Call call = requests.newCall(method, url, parameters, context);
            reply.addListener(
                    () -> {
                        if (reply.isCancelled()) {
                            call.cancel();
                        }
                    },
                    Runnable::run);
            call.enqueue(new Completer(reply));
            return reply;
        }

        @Override
        public ListenableFuture<ResponseWrapper> sendGet(String url, Map<String, Object> parameters, APIContext context)
                throws IOException {
            return execute("GET", url, parameters, context);
        }

        @Override
        public ListenableFuture<ResponseWrapper> sendPost(
                String url, Map<String, Object> parameters, APIContext context) throws IOException {
            return execute("POST", url, parameters, context);
        }

        @Override
        public ListenableFuture<ResponseWrapper> sendDelete(
                String url, Map<String, Object> parameters, APIContext context) throws IOException {
            return execute("DELETE", url, parameters, context);
        }
    }

    private record Completer(SettableFuture<ResponseWrapper> reply) implements Callback {
        @Override
        public void onResponse(Call call, Response response) {
            try {
                reply.set(MetaRequests.read(response));
            } catch (IOException e) {
                onFailure(call, e);
            }
        }

        @Override
        public void onFailure(Call call, IOException failure) {
            reply.setException(new FailedRequestException(failure));
        }
    }
}
