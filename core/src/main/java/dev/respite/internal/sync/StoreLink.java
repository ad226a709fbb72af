package dev.respite.internal.sync;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.internal.Causes;
import dev.respite.spi.RowStore;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The way to a {@link RowStore}, and how far it works. After any fault nobody waits for a write again until a {@linkplain
 * #testWrite trial} has succeeded. That the store answers reads is no proof: a locked table or a full disk does that too.
 */
final class StoreLink {
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(5);

    /** What calls may ask of the store. */
    private enum Reach {
        NOTHING,
        READS,
        EVERYTHING
    }

    final Logger log;

    /** How long a call waits for the store. */
    final Duration timeout;

    /** How long work may take that no call waits for. */
    final Duration patience;

    /** Runs listeners, in the order of their events. */
    final Executor listeners = daemonThread("respite-store-listeners");

    /** Runs work that is too long for the store's own threads. */
    final Executor background = daemonThread("respite-store-loader");

    private final RowStore rows;
    private final AtomicBoolean outage = new AtomicBoolean();
    private volatile Reach reach = Reach.NOTHING;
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

    CompletableFuture<List<RowStore.Row>> load(String app, List<String> keys) {
        return ask(() -> rows.load(app, keys), timeout, Reach.NOTHING);
    }

    CompletableFuture<RowStore.Swap> swap(String app, List<RowStore.Write> writes) {
        return ask(() -> rows.swap(app, writes), timeout, Reach.READS);
    }

    CompletableFuture<RowStore.Page> listed(String app, @Nullable String cursor) {
        return ask(() -> rows.listed(app, cursor), patience, Reach.NOTHING);
    }

    CompletableFuture<RowStore.Changes> changes(@Nullable String cursor) {
        return ask(() -> rows.changes(cursor), patience, Reach.NOTHING);
    }

    /** Runs the reader in the background, if this kind of store can have data of format 1. */
    CompletableFuture<?> withFormat1(Consumer<Format1Source> reader) {
        if (!(rows instanceof Format1Source source)) {
            return CompletableFuture.completedFuture(true);
        }
        return CompletableFuture.runAsync(() -> reader.accept(source), background)
                .whenComplete((done, fault) -> {
                    if (fault != null) {
                        lost(reason(fault));
                    }
                });
    }

    /** @param afterRefusal what may still work if the request fails, and does not just time out */
    private <T> CompletableFuture<T> ask(Supplier<CompletionStage<T>> request, Duration limit, Reach afterRefusal) {
        return send(request, limit).whenComplete((value, fault) -> {
            if (fault instanceof TimeoutException) {
                lost("No answer within " + limit.toMillis() + " ms");
            } else if (fault != null) {
                degrade(reach == Reach.NOTHING ? reach : afterRefusal, reason(fault));
            }
        });
    }

    private static <T> CompletableFuture<T> send(Supplier<CompletionStage<T>> request, Duration limit) {
        try {
            return request.get().toCompletableFuture().copy().orTimeout(limit.toMillis(), MILLISECONDS);
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Writes a row that means nothing, and lets calls use the store as far as that shows it to work. It blocks. */
    void testWrite(Duration limit) {
        RowStore.Write trial = new RowStore.Write(
                "trial:" + UUID.randomUUID(), RowStore.ABSENT, 1, new byte[0], Duration.ofSeconds(1), false, false);
        long began = System.nanoTime();
        reach = send(() -> rows.swap("respite", List.of(trial)), limit)
                .handle((swap, fault) -> {
                    boolean prompt = System.nanoTime() - began < timeout.toNanos();
                    return fault == null ? Reach.EVERYTHING : prompt ? Reach.READS : Reach.NOTHING;
                })
                .join();
    }

    private static String reason(Throwable fault) {
        List<Throwable> chain = Causes.of(fault);
        Throwable root = chain.getLast();
        return requireNonNullElse(root.getMessage(), root.toString()).replaceAll("\\s+", " ");
    }

    void lost(String reason) {
        degrade(Reach.NOTHING, reason);
    }

    private void degrade(Reach left, String reason) {
        reach = left;
        if (!closed && outage.compareAndSet(false, true)) {
            log.warn("{} is unavailable, so calls go on from local state: {}", rows.name(), reason);
        }
    }

    /** For a store that has answered its first request, and so has never failed. */
    void assumeWritable() {
        reach = Reach.EVERYTHING;
    }

    void caughtUp() {
        if (isWritable() && outage.compareAndSet(true, false)) {
            log.info("{} is available again, and has what this instance learned meanwhile", rows.name());
        }
    }

    boolean isReadable() {
        return reach != Reach.NOTHING && !closed;
    }

    boolean isWritable() {
        return reach == Reach.EVERYTHING && !closed;
    }

    boolean isAvailable() {
        return isWritable() && !outage.get();
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
        rows.close();
    }
}
