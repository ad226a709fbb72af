package dev.respite.spi;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.internal.streams.Background;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Frees the connections of blocking clients. */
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
        try {
            Background.close(close).get(DRAIN_MILLIS, MILLISECONDS);
        } catch (TimeoutException | ExecutionException e) {
            var _ = Background.close(abort);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            var _ = Background.close(abort);
        }
    }
}
