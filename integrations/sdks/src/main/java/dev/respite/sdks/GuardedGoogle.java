package dev.respite.sdks;

import static java.util.Objects.requireNonNull;

import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.LowLevelHttpRequest;
import dev.respite.Guard;
import dev.respite.http.Call;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.function.UnaryOperator;

/**
 * Puts Google's API client behind a {@link Guard}. Each request of a resumable upload is guarded by itself, so only a
 * refused chunk is sent again.
 *
 * <pre>{@code
 * HttpTransport transport = GuardedGoogle.wrap(guard, new NetHttpTransport());
 * }</pre>
 */
public final class GuardedGoogle {
    private GuardedGoogle() {}

    /**
     * A transport that {@linkplain Guard#execute executes} every request on yours, with a digest of its token as the
     * account. A block is a {@link dev.respite.BlockedException}, which Google's handlers of I/O errors leave alone.
     */
    public static HttpTransport wrap(Guard guard, HttpTransport transport) {
        return wrap(guard, transport, call -> call);
    }

    /** As {@link #wrap(Guard, HttpTransport)}, with a function that may give each call its account, priority or cost. */
    public static HttpTransport wrap(Guard guard, HttpTransport transport, UnaryOperator<Call> describe) {
        return new Transport(
                requireNonNull(guard, "guard"),
                requireNonNull(transport, "transport"),
                requireNonNull(describe, "describe"));
    }

    private static final class Transport extends HttpTransport {
        /** Every transport implements it, but it is protected, so one transport cannot call it on another. */
        private static final Method BUILD_REQUEST = buildRequestMethod();

        private final Guard guard;
        private final HttpTransport inner;
        private final UnaryOperator<Call> describe;

        Transport(Guard guard, HttpTransport inner, UnaryOperator<Call> describe) {
            this.guard = guard;
            this.inner = inner;
            this.describe = describe;
        }

        private static Method buildRequestMethod() {
            try {
                Method method = HttpTransport.class.getDeclaredMethod("buildRequest", String.class, String.class);
                method.setAccessible(true);
                return method;
            } catch (NoSuchMethodException e) {
                throw new IllegalStateException("Respite cannot guard this release of Google's HTTP client", e);
            }
        }

        @Override
        protected LowLevelHttpRequest buildRequest(String method, String url) {
            return new GoogleRequest(guard, Call.of(method, url), describe, () -> innerRequest(method, url));
        }

        private LowLevelHttpRequest innerRequest(String method, String url) throws IOException {
            try {
                return (LowLevelHttpRequest) BUILD_REQUEST.invoke(inner, method, url);
            } catch (InvocationTargetException | IllegalAccessException e) {
                if (e.getCause() instanceof RuntimeException unchecked) {
                    throw unchecked;
                }
                throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
            }
        }

        @Override
        public boolean supportsMethod(String method) throws IOException {
            return inner.supportsMethod(method);
        }

        @Override
        public boolean isMtls() {
            return inner.isMtls();
        }

        @Override
        public void shutdown() throws IOException {
            inner.shutdown();
        }

        @Override
        public boolean isShutdown() {
            return inner.isShutdown();
        }
    }
}
