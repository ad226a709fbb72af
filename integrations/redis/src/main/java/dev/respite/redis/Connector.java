package dev.respite.redis;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Hands out the current connections, and opens new ones when they are next wanted after a fault. */
final class Connector {
    private static final int TRIES_AT_STARTUP = 4;

    /** For this long after an attempt has failed, requests fail with its fault and start no other. */
    private static final Duration PAUSE = Duration.ofMillis(250);

    /** Replies by which Redis turns down the settings, so that no later attempt would fare better. */
    private static final Pattern REFUSAL = Pattern.compile("WRONGPASS|NOAUTH|ERR (AUTH|DB index|invalid password)");

    private final Supplier<Connections> connect;
    private final Duration patience;
    private CompletableFuture<Connections> current = new CompletableFuture<>();
    private boolean connecting;
    private long nextAttempt;
    private boolean closed;

    Connector(Supplier<Connections> connect, Duration patience) {
        this.connect = connect;
        this.patience = patience;
    }

    /**
     * Waits for the first attempt to connect.
     *
     * @throws IllegalArgumentException only if the settings are at fault
     */
    void start() {
        try {
            attempt(TRIES_AT_STARTUP).join();
        } catch (CompletionException e) {
            if (blamesSettings(requireNonNullElse(e.getCause(), e))) {
                throw new IllegalArgumentException("Cannot use Redis with these settings: " + reason(e));
            }
        }
    }

    synchronized CompletableFuture<Connections> get() {
        if (closed) {
            return CompletableFuture.failedFuture(new RedisException("The store is closed"));
        }
        boolean due = !connecting
                && (current.isCompletedExceptionally()
                        ? System.nanoTime() - nextAttempt >= 0
                        : current.isDone() && !current.join().isUsable());
        return due ? attempt(1) : current;
    }

    private synchronized CompletableFuture<Connections> attempt(int tries) {
        CompletableFuture<Connections> attempt = new CompletableFuture<>();
        current = attempt;
        connecting = true;
        CompletableFuture.delayedExecutor(patience.toMillis(), MILLISECONDS)
                .execute(() -> attempt.completeExceptionally(
                        new RedisException("No connection within " + patience.toMillis() + " ms")));
        Thread thread = new Thread(() -> connect(attempt, tries), "respite-redis-connect");
        thread.setDaemon(true);
        thread.start();
        return attempt;
    }

    /** Lettuce now and then reports a refused password as just a closed connection, so at startup it asks again. */
    private void connect(CompletableFuture<Connections> attempt, int tries) {
        try {
            Connections opened = connect.get();
            if (finish(CompletableFuture.completedFuture(opened))) {
                attempt.complete(opened);
            } else {
                opened.close();
            }
        } catch (RuntimeException e) {
            if (tries > 1 && !blamesSettings(e) && !attempt.isDone()) {
                connect(attempt, tries - 1);
            } else {
                finish(CompletableFuture.failedFuture(e));
                attempt.completeExceptionally(e);
            }
        }
    }

    /** False if the store was closed during the attempt. */
    private synchronized boolean finish(CompletableFuture<Connections> outcome) {
        current = outcome;
        connecting = false;
        nextAttempt = System.nanoTime() + PAUSE.toNanos();
        return !closed;
    }

    void close() {
        CompletableFuture<Connections> last;
        synchronized (this) {
            closed = true;
            last = current;
        }
        if (!last.completeExceptionally(new RedisException("The store is closed"))) {
            var _ = last.thenAccept(Connections::close);
        }
    }

    private static boolean blamesSettings(Throwable fault) {
        // Lettuce throws this for a client that has no URI or has been shut down.
        return fault instanceof IllegalStateException
                || REFUSAL.matcher(reason(fault)).lookingAt();
    }

    static String reason(Throwable fault) {
        Throwable root = rootCause(fault);
        return requireNonNullElse(root.getMessage(), root.toString());
    }

    static Throwable rootCause(Throwable fault) {
        Throwable cause = fault.getCause();
        return cause == null ? fault : rootCause(cause);
    }
}
