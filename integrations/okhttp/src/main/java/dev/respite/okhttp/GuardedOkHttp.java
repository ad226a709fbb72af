package dev.respite.okhttp;

import static java.util.Objects.requireNonNull;

import dev.respite.Guard;
import okhttp3.OkHttpClient;

/**
 * Puts OkHttp 4.12 or 5, and so Retrofit, behind a {@link Guard}.
 *
 * <pre>{@code
 * OkHttpClient client = GuardedOkHttp.wrap(guard, new OkHttpClient());
 * }</pre>
 */
public final class GuardedOkHttp {
    private GuardedOkHttp() {}

    /**
     * A client that {@linkplain Guard#execute executes} every request, and never resends a write by itself. It shares
     * the given client's connections and dispatcher, in which a call holds no place while it waits. A block reaches the caller as a {@link BlockedIOException}. The
     * account is the one in the request's {@link CallTag}, or else a digest of its token.
     *
     * <p>Wrap last, so that the guard sees the token that your interceptors add. A client derived from the
     * result with {@code newBuilder()} is guarded too. Wrap it again if it adds interceptors; it is still guarded once.
     */
    public static OkHttpClient wrap(Guard guard, OkHttpClient client) {
        requireNonNull(guard, "guard");
        Handover handover = Handover.around(client.eventListenerFactory());
        OkHttpClient.Builder builder = client.newBuilder().eventListenerFactory(handover);
        builder.interceptors()
                .removeIf(old -> old instanceof Handover
                        || old.equals(SendOnce.ABOVE)
                        || old.equals(new GuardInterceptor(guard)));
        builder.interceptors().add(0, handover);
        builder.networkInterceptors().remove(SendOnce.BELOW);
        builder.networkInterceptors().add(0, SendOnce.BELOW);
        return new GuardedClient(
                builder.addInterceptor(new GuardInterceptor(guard)).addInterceptor(SendOnce.ABOVE));
    }
}
