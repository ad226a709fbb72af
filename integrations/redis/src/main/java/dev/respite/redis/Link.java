package dev.respite.redis;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.limit.Ledger;
import io.lettuce.core.RedisException;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a store's ledgers attached to Redis, on a thread of its own. Every fault has the same cure: the session ends,
 * calls go on from local state, and a new session compares everything with Redis.
 */
final class Link {
    private static final Logger LOG = LoggerFactory.getLogger(RedisStore.class);
    private static final long BEAT_MILLIS = 1_000;
    private static final long RECONNECT_MILLIS = 250;
    private static final int TRIES_AT_STARTUP = 4;

    /** Replies by which Redis turns down the settings, so that no later attempt would fare better. */
    private static final Pattern REFUSAL = Pattern.compile("WRONGPASS|NOAUTH|ERR (AUTH|DB index|invalid password)");

    private final Endpoint endpoint;
    private final String prefix;
    private final Duration timeout;
    private final Map<String, RedisLedger> ledgers = new ConcurrentHashMap<>();
    private final Semaphore alarm = new Semaphore(0);
    private final CompletableFuture<Optional<Throwable>> firstAttempt = new CompletableFuture<>();
    private final AtomicBoolean outage = new AtomicBoolean();

    /** What follows a reply can reach a user's listener. This kind of pool makes up for one that waits for a reply. */
    private final ExecutorService replies =
            new ForkJoinPool(4, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);

    private final ExecutorService listeners =
            Executors.newSingleThreadExecutor(task -> daemon(task, "respite-redis-listeners"));

    private volatile @Nullable Session session;
    private volatile boolean closed;

    Link(Endpoint endpoint, String prefix, Duration timeout) {
        this.endpoint = endpoint;
        this.prefix = prefix;
        this.timeout = timeout;
    }

    /** Waits for the first attempt to connect, and throws only if the settings are at fault. */
    void start() {
        daemon(this::run, "respite-redis").start();
        Optional<Throwable> hung = Optional.of(new RedisException("No reply at startup"));
        Throwable fault = firstAttempt
                .completeOnTimeout(hung, Session.patience(timeout).toMillis(), MILLISECONDS)
                .join()
                .orElse(null);
        if (fault == null) {
            return;
        }
        if (blamesSettings(fault)) {
            close();
            throw new IllegalArgumentException("Cannot use Redis with these settings: " + reason(fault));
        }
        if (session == null) {
            lost(fault);
        }
    }

    private static boolean blamesSettings(Throwable fault) {
        // Lettuce throws this for a client that has no URI or has been shut down.
        return fault instanceof IllegalStateException
                || REFUSAL.matcher(reason(fault)).lookingAt();
    }

    Ledger open(String app, Clock clock) {
        if (closed) {
            throw new IllegalStateException("This RedisStore is closed");
        }
        RedisLedger ledger = ledgers.computeIfAbsent(
                app, unused -> new RedisLedger(new Keys(prefix, app), clock, untilClosed(listeners), alarm::release));
        Session current = session;
        if (current != null) {
            maintain(ledger, current);
        }
        return ledger;
    }

    boolean isAvailable() {
        Session current = session;
        return current != null && current.isOpen() && !outage.get();
    }

    private void run() {
        try {
            while (!closed) {
                long began = System.nanoTime();
                Session current = connect();
                while (current != null && current.isOpen() && !closed) {
                    beat(current);
                    if (alarm.tryAcquire(BEAT_MILLIS, MILLISECONDS)) {
                        alarm.drainPermits();
                    }
                }
                ledgers.values().forEach(RedisLedger::sweep);
                Thread.sleep(Math.max(0, RECONNECT_MILLIS - (System.nanoTime() - began) / 1_000_000));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private @Nullable Session connect() {
        try {
            Session fresh = newSession();
            var unused = fresh.ended().thenAccept(this::lost);
            session = fresh;
            if (closed) {
                fresh.close();
            }
            firstAttempt.complete(Optional.empty());
            return fresh;
        } catch (RuntimeException e) {
            if (!firstAttempt.complete(Optional.of(e))) {
                lost(e);
            }
            return null;
        }
    }

    /** Lettuce now and then reports a refused password as just a closed connection, so at startup it asks again. */
    private Session newSession() {
        for (int tries = 1; ; tries++) {
            try {
                return new Session(endpoint, timeout, untilClosed(replies));
            } catch (RuntimeException e) {
                if (firstAttempt.isDone() || blamesSettings(e) || tries == TRIES_AT_STARTUP) {
                    throw e;
                }
            }
        }
    }

    private void beat(Session current) {
        for (RedisLedger ledger : ledgers.values()) {
            maintain(ledger, current);
            ledger.sweep();
        }
        if (current.isOpen() && outage.compareAndSet(true, false)) {
            LOG.info("Redis is available again, and has what this instance learned meanwhile");
        }
    }

    private static void maintain(RedisLedger ledger, Session current) {
        try {
            ledger.maintain(current);
        } catch (RuntimeException e) {
            current.end(e);
        }
    }

    private void lost(Throwable fault) {
        if (!closed && outage.compareAndSet(false, true)) {
            LOG.warn("Redis is unavailable, so calls go on from local state: {}", reason(fault));
        }
        alarm.release();
    }

    private static String reason(Throwable fault) {
        Throwable cause = fault.getCause();
        return cause != null ? reason(cause) : requireNonNullElse(fault.getMessage(), fault.toString());
    }

    synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        CompletableFuture.allOf(
                        ledgers.values().stream().map(RedisLedger::close).toArray(CompletableFuture<?>[]::new))
                .exceptionally(fault -> null)
                .completeOnTimeout(null, timeout.toMillis(), MILLISECONDS)
                .join();
        // An interrupt could abandon a connection that a user's client is still opening.
        alarm.release();
        Session current = session;
        if (current != null) {
            current.close();
        }
        endpoint.shutdown().run();
        replies.shutdown();
        listeners.shutdown();
    }

    /** A guard may outlive its store, and its futures must still complete. */
    private static Executor untilClosed(ExecutorService pool) {
        return task -> {
            try {
                pool.execute(task);
            } catch (RejectedExecutionException closed) {
                ForkJoinPool.commonPool().execute(task);
            }
        };
    }

    private static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
