package dev.respite.internal.sync;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.internal.Causes;
import dev.respite.spi.RowStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.slf4j.Logger;

/**
 * The way to a {@link RowStore}, and whether it works. After any fault nobody waits for the store again until the
 * {@link ChangeFeed} has found that it answers.
 */
final class StoreLink {
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(5);

    final Logger log;

    /** How long work may take that no call waits for. */
    final Duration patience;

    /** Runs listeners, in the order of their events. */
    final Executor listeners = daemonThread("respite-store-listeners");

    /** Runs work that is too long for the store's own threads. */
    final Executor background = daemonThread("respite-store-loader");

    private final RowStore rows;
    private final Duration timeout;
    private final AtomicBoolean outage = new AtomicBoolean();
    private volatile boolean reachable;
    private volatile boolean closed;

    StoreLink(RowStore rows, Duration timeout, Logger log) {
        this.rows = rows;
        this.timeout = timeout;
        this.log = log;
        this.patience = timeout.compareTo(LEAST_PATIENCE) > 0 ? timeout : LEAST_PATIENCE;
    }

    /** The thread ends by itself when it is idle, so there is nothing to shut down. */
    private static Executor daemonThread(String name) {
        return new ThreadPoolExecutor(0, 1, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        });
    }

    <T> CompletableFuture<T> askForCaller(Function<RowStore, CompletionStage<T>> request) {
        return ask(request, timeout);
    }

    <T> CompletableFuture<T> askPatiently(Function<RowStore, CompletionStage<T>> request) {
        return ask(request, patience);
    }

    private <T> CompletableFuture<T> ask(Function<RowStore, CompletionStage<T>> request, Duration limit) {
        CompletableFuture<T> answer;
        try {
            answer = request.apply(rows).toCompletableFuture().copy();
        } catch (RuntimeException e) {
            answer = CompletableFuture.failedFuture(e);
        }
        return answer.orTimeout(limit.toMillis(), MILLISECONDS).whenComplete((value, fault) -> {
            if (fault != null) {
                lost(
                        fault instanceof TimeoutException
                                ? "No answer within " + limit.toMillis() + " ms"
                                : reason(fault));
            }
        });
    }

    private static String reason(Throwable fault) {
        List<Throwable> chain = Causes.of(fault);
        Throwable root = chain.get(chain.size() - 1);
        return requireNonNullElse(root.getMessage(), root.toString()).replaceAll("\\s+", " ");
    }

    void lost(String reason) {
        reachable = false;
        if (!closed && outage.compareAndSet(false, true)) {
            log.warn("The store is unavailable, so calls go on from local state: {}", reason);
        }
    }

    /** Calls may use the store again. Each entry that they touch is joined with the store's on the way. */
    void answersAgain() {
        reachable = true;
    }

    void caughtUp() {
        if (isReachable() && outage.compareAndSet(true, false)) {
            log.info("The store is available again, and has what this instance learned meanwhile");
        }
    }

    boolean isReachable() {
        return reachable && !closed;
    }

    boolean isAvailable() {
        return isReachable() && !outage.get();
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
        rows.close();
    }
}
