package dev.respite.redis;

import static io.lettuce.core.ScriptOutputType.MULTI;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lettuce.core.MapScanCursor;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One pair of connections, for commands and for messages. Its first fault ends it for good, so nothing is queued for a
 * Redis that is gone, whatever the client's options say. Its futures never complete on Lettuce's event loop.
 */
final class Session {
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(5);

    /** How long a caller waits for Redis. */
    final Duration timeout;

    /** How long work that no caller waits for may take. */
    final Duration patience;

    private final Endpoint.Commands commands;
    private final StatefulRedisPubSubConnection<String, String> messages;
    private final Executor pool;
    private final CompletableFuture<Throwable> end = new CompletableFuture<>();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    /** Connects, which blocks. */
    Session(Endpoint endpoint, Duration timeout, Executor pool) {
        this.timeout = timeout;
        this.patience = patience(timeout);
        this.pool = pool;
        commands = endpoint.commands().get();
        try {
            messages = endpoint.messages().get();
        } catch (RuntimeException e) {
            commands.connection().close();
            throw e;
        }
        RedisConnectionStateListener listener = new RedisConnectionStateListener() {
            @Override
            public void onRedisDisconnected(RedisChannelHandler<?, ?> connection) {
                pool.execute(() -> end(new RedisException("The connection was closed")));
            }
        };
        commands.connection().addListener(listener);
        messages.addListener(listener);
    }

    static Duration patience(Duration timeout) {
        return timeout.compareTo(LEAST_PATIENCE) > 0 ? timeout : LEAST_PATIENCE;
    }

    boolean isOpen() {
        return !end.isDone();
    }

    /** Completes with the fault that ended the session. */
    CompletableFuture<Throwable> ended() {
        return end;
    }

    /** Closing fails the commands that are still out, so their callers wait no longer. */
    void end(Throwable fault) {
        if (end.complete(fault)) {
            var unused = CompletableFuture.allOf(commands.connection().closeAsync(), messages.closeAsync())
                    .whenComplete((done, ignored) -> closed.complete(true));
        }
    }

    /** Waits for the connections to close, since a client that is shut down sooner warns of closing them twice. */
    void close() {
        end(new CancellationException());
        closed.completeOnTimeout(false, patience.toMillis(), MILLISECONDS).join();
    }

    /** The listener runs on the event loop. */
    CompletableFuture<Void> subscribe(String channel, Consumer<String> listener) {
        messages.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(String from, String message) {
                if (from.equals(channel)) {
                    listener.accept(message);
                }
            }
        });
        return send(patience, () -> messages.async().subscribe(channel));
    }

    CompletableFuture<MapScanCursor<String, String>> scan(String key, ScanCursor from, int count) {
        return send(patience, () -> commands.async().hscan(key, from, ScanArgs.Builder.limit(count)));
    }

    /** Scripts reach Redis in the order of these calls. */
    <T> CompletableFuture<List<T>> run(Script script, Duration limit, List<String> keys, List<?> arguments) {
        String[] names = keys.toArray(String[]::new);
        String[] values = arguments.stream().map(Object::toString).toArray(String[]::new);
        return send(
                limit,
                () -> commands.async()
                        .<List<T>>evalsha(script.digest(), MULTI, names, values)
                        .exceptionallyCompose(fault -> fault instanceof RedisNoScriptException
                                ? commands.async().<List<T>>eval(script.source(), MULTI, names, values)
                                : CompletableFuture.<List<T>>failedFuture(fault)));
    }

    private <T> CompletableFuture<T> send(Duration limit, Supplier<CompletionStage<T>> command) {
        CompletableFuture<T> reply;
        try {
            reply = isOpen() ? command.get().toCompletableFuture().copy() : CompletableFuture.failedFuture(end.join());
        } catch (RuntimeException e) {
            reply = CompletableFuture.failedFuture(e);
        }
        return reply.orTimeout(limit.toMillis(), MILLISECONDS)
                .whenCompleteAsync(
                        (value, fault) -> {
                            if (fault instanceof TimeoutException) {
                                end(new RedisException("No reply within " + limit.toMillis() + " ms"));
                            } else if (fault != null) {
                                end(fault);
                            }
                        },
                        pool);
    }
}
