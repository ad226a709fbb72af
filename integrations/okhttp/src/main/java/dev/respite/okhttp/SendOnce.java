package dev.respite.okhttp;

import dev.respite.spi.Connections;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.Call;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;

/**
 * Keeps OkHttp from resending a write. Its retries happen between the application and the network interceptors, so
 * {@link #BELOW} disguises each outcome that would set one off, and {@link #ABOVE} restores it.
 *
 * <p>OkHttp's own switches will not do. {@code retryOnConnectionFailure(false)} still resends after a 503, and stops
 * the recovery of reads. A one-shot body stops 307s and authenticators too, and a DELETE may have no body.
 */
final class SendOnce {
    static final Interceptor BELOW = SendOnce::disguise;
    static final Interceptor ABOVE = SendOnce::restore;

    /** A status on the wire has three digits, so none is mistaken for a shifted one. */
    private static final int SHIFT = 1000;

    /** The writes that are between the two interceptors and have not yet been given a connection. */
    private static final Set<Call> UNSENT = ConcurrentHashMap.newKeySet();

    private SendOnce() {}

    private static boolean isRead(Request request) {
        return request.method().equals("GET") || request.method().equals("HEAD");
    }

    private static Response disguise(Interceptor.Chain chain) throws IOException {
        if (isRead(chain.request())) {
            return chain.proceed(chain.request());
        }
        UNSENT.remove(chain.call());
        Response response;
        try {
            response = chain.proceed(chain.request());
        } catch (IOException e) {
            // OkHttp's internal sign that an HTTP/2 connection was closing, and so took no byte of the request.
            throw e.getClass().getSimpleName().equals("ConnectionShutdownException") ? e : new Unrecoverable(e);
        }
        int code = response.code();
        // A 421 is left to OkHttp: the request was not served, and only a new connection will serve it.
        return code == 408 || code == 503
                ? response.newBuilder().code(code + SHIFT).build()
                : response;
    }

    private static Response restore(Interceptor.Chain chain) throws IOException {
        if (!isRead(chain.request())) {
            UNSENT.add(chain.call());
        }
        try {
            return unshift(chain.proceed(chain.request()));
        } catch (Unrecoverable e) {
            throw e.original;
        } catch (IOException e) {
            if (UNSENT.contains(chain.call())) {
                Connections.markUnsent(e);
            }
            throw e;
        } finally {
            UNSENT.remove(chain.call());
        }
    }

    private static Response unshift(Response response) {
        if (response.code() < SHIFT) {
            return response;
        }
        Response network = response.networkResponse();
        return response.newBuilder()
                .code(response.code() - SHIFT)
                .networkResponse(network == null ? null : unshift(network))
                .build();
    }

    /** OkHttp never retries after a {@link ProtocolException}. */
    private static final class Unrecoverable extends ProtocolException {
        private static final long serialVersionUID = 1L;

        final IOException original;

        Unrecoverable(IOException original) {
            super("A write failed, and may have taken effect");
            this.original = original;
            initCause(original);
        }
    }
}
