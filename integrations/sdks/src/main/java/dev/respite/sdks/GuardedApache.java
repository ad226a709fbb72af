package dev.respite.sdks;

import static java.util.Objects.requireNonNull;

import dev.respite.Guard;
import dev.respite.http.Call;
import java.util.function.BiFunction;
import org.apache.hc.client5.http.impl.ChainElement;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.Method;
import org.apache.hc.core5.http.protocol.HttpContext;

/**
 * Puts the blocking client of Apache HttpClient 5 behind a {@link Guard}.
 *
 * <pre>{@code
 * CloseableHttpClient client = GuardedApache.wrap(guard, HttpClients.custom()).build();
 * }</pre>
 */
public final class GuardedApache {
    private GuardedApache() {}

    /**
     * Makes the builder's client {@linkplain Guard#execute execute} every request, with a digest of its token as the
     * account. A block is a {@link dev.respite.BlockedException}. The builder's retry strategy is replaced by one that
     * only repeats a read after an I/O error: Apache's own sends a POST again after a 429 or a 503.
     *
     * <p>Apache adds default headers and runs request interceptors only once it holds a connection, which is after the
     * guard has decided. If the token comes from there and there are several, name the account with a function.
     */
    public static HttpClientBuilder wrap(Guard guard, HttpClientBuilder builder) {
        return wrap(guard, builder, (request, call) -> call);
    }

    /** As {@link #wrap(Guard, HttpClientBuilder)}, with a function that may give each call its account, priority or cost. */
    public static HttpClientBuilder wrap(
            Guard guard, HttpClientBuilder builder, BiFunction<HttpRequest, Call, Call> describe) {
        ApacheHandler handler = new ApacheHandler(requireNonNull(guard, "guard"), requireNonNull(describe, "describe"));
        // Below your exec interceptors and any authentication, and above the taking of a connection.
        return builder.addExecInterceptorBefore(ChainElement.CONNECT.name(), "respite", handler)
                .setRetryStrategy(new RetryReadsOnly());
    }

    private static final class RetryReadsOnly extends DefaultHttpRequestRetryStrategy {
        @Override
        protected boolean handleAsIdempotent(HttpRequest request) {
            return Method.isSafe(request.getMethod());
        }

        @Override
        public boolean retryRequest(HttpResponse response, int attempts, HttpContext context) {
            return false;
        }
    }
}
