package dev.respite.spi;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.internal.Causes;
import dev.respite.internal.streams.Background;
import java.net.http.HttpClient;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** Frees the connections of blocking clients, and reports those that could not be made. */
public final class Connections {
    private static final long DRAIN_MILLIS = 500;

    private Connections() {}

    /**
     * Closes a response that nobody will read. Many clients read a body to its end as they close it, to keep the
     * connection, and so would hang on one that stalls. This waits half a second at most.
     *
     * @param close closes the response in the client's usual way
     * @param abort cuts the connection from another thread, if closing takes too long
     */
    public static void release(AutoCloseable close, AutoCloseable abort) {
        Future<?> closing = Background.close(close);
        try {
            closing.get(DRAIN_MILLIS, MILLISECONDS);
            return;
        } catch (TimeoutException | ExecutionException _) {
            // The connection has to be cut.
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        closing.cancel(true);
        var _ = Background.close(abort);
    }

    /**
     * Vouches that a write which failed to connect never left, so that its {@linkplain dev.respite.Steps step} may be
     * sent again. Call it only if the client cannot have followed a redirect or tried twice. It does nothing to a failure
     * of any other kind.
     */
    public static void markUnsent(Throwable failure) {
        Causes.markUnsent(failure);
    }

    /**
     * As {@link #markUnsent(Throwable)}, for a write on the JDK's client. It does nothing if that client follows redirects,
     * or has been told to send writes again.
     */
    public static void markUnsent(Throwable failure, HttpClient client) {
        if (client.followRedirects() == HttpClient.Redirect.NEVER
                && System.getProperty("jdk.httpclient.enableAllMethodRetry") == null) {
            markUnsent(failure);
        }
    }
}
