package dev.respite.redis;

import static io.lettuce.core.ScriptOutputType.MULTI;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.respite.redis.Server.Commands;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.RedisReadOnlyException;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * One pair of connections, for commands and for messages. They end for good when either drops or a reply is overdue, so
 * nothing is queued or sent again for a Redis that is gone, whatever the client's options say.
 */
final class Connections {
    private final Commands commands;
    private final StatefulRedisPubSubConnection<String, String> messages;
    private final Duration patience;
    private final long openedAt = System.nanoTime();
    private final CompletableFuture<RedisException> end = new CompletableFuture<>();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final AtomicBoolean retired = new AtomicBoolean();

    /**
     * Connects, which blocks.
     *
     * @param log the name of the change log and its channel
     * @param wake runs for each message on that channel
     */
    Connections(Server server, String log, Duration patience, Runnable wake) {
        this.patience = patience;
        commands = server.commands().apply(log);
        try {
            messages = server.messages().get();
        } catch (RuntimeException e) {
            commands.connection().close();
            throw e;
        }
        RedisConnectionStateListener onDrop = new RedisConnectionStateListener() {
            @Override
            public void onRedisDisconnected(RedisChannelHandler<?, ?> connection) {
                end(new RedisException("The connection was closed"));
            }
        };
        commands.node().addListener(onDrop);
        messages.addListener(onDrop);
        messages.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(String channel, String message) {
                wake.run();
            }
        });
        // Messages only hasten what polling finds, so a subscription that is refused or late is no fault.
        var _ = messages.async().subscribe(log);
    }

    boolean isUsable() {
        return !end.isDone() && !retired.get();
    }

    CompletableFuture<List<Object>> run(Lua script, String[] keys, byte[]... arguments) {
        return send(redis -> redis.<List<Object>>evalsha(script.digest(), MULTI, keys, arguments)
                .exceptionallyCompose(fault -> fault instanceof RedisNoScriptException
                        ? redis.<List<Object>>eval(script.source(), MULTI, keys, arguments)
                        : CompletableFuture.<List<Object>>failedFuture(fault)));
    }

    <T> CompletableFuture<T> send(Function<RedisClusterAsyncCommands<String, byte[]>, CompletionStage<T>> command) {
        if (end.isDone()) {
            return failedFuture(end.join());
        }
        return command.apply(commands.async())
                .toCompletableFuture()
                .copy()
                .orTimeout(patience.toMillis(), MILLISECONDS)
                .exceptionallyCompose(fault -> failedFuture(react(Connector.rootCause(fault))));
    }

    /** Gives the value in place of the fault of a key that is of another type. */
    static <T> Function<Throwable, CompletionStage<T>> ifWrongType(T value) {
        return fault -> Connector.reason(fault).startsWith("WRONGTYPE") ? completedFuture(value) : failedFuture(fault);
    }

    /** Ends or retires the connections as a fault requires, and returns the fault to report. */
    private Throwable react(Throwable fault) {
        if (fault instanceof RedisCommandExecutionException) {
            if (fault instanceof RedisReadOnlyException) {
                retire();
            }
            return fault;
        }
        end(
                fault instanceof TimeoutException
                        ? new RedisException("No reply within " + patience.toMillis() + " ms")
                        : new RedisException(fault));
        return end.join();
    }

    /**
     * A read-only server may be a master that has been replaced, so new connections look for the master again, at most
     * once a second. Reads that are on their way may finish.
     */
    private void retire() {
        if (System.nanoTime() - openedAt > SECONDS.toNanos(1) && retired.compareAndSet(false, true)) {
            CompletableFuture.delayedExecutor(1, SECONDS).execute(() -> end(new RedisException("Redis is read-only")));
        }
    }

    /** Closing fails the commands that are still out, so their callers wait no longer. */
    private void end(RedisException fault) {
        if (end.complete(fault)) {
            var _ = CompletableFuture.allOf(commands.connection().closeAsync(), messages.closeAsync())
                    .whenComplete((done, ignored) -> closed.complete(true));
        }
    }

    /** Waits for the connections to close, since a client that is shut down sooner warns of closing them twice. */
    void close() {
        end(new RedisException("The store is closed"));
        closed.completeOnTimeout(false, patience.toMillis(), MILLISECONDS).join();
    }
}
