package dev.respite.internal.jdk;

import dev.respite.http.Reply;
import dev.respite.spi.BodyStart;
import java.io.InputStream;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow.Subscriber;
import java.util.concurrent.Flow.Subscription;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A body of the JDK's client, paused after its start. Once the guard has read that, the user's subscriber gets all of
 * it; or, after a refusal, none, so that no error text is left in the user's file.
 */
final class HeldBody implements Subscriber<List<ByteBuffer>>, Reply.Body, AutoCloseable {
    private final BodyStart start;
    private final CompletableFuture<Subscription> upstream = new CompletableFuture<>();

    /** Completes once the user has the start, and wants what comes next. Nothing that follows may overtake it. */
    private final CompletableFuture<BodySubscriber<?>> replayed = new CompletableFuture<>();

    /** The last signal that waits for {@link #replayed}. The client sends one at a time, and a chain keeps their order. */
    private volatile CompletableFuture<BodySubscriber<?>> lastSignal = replayed;

    HeldBody(BodyStart start) {
        this.start = start;
    }

    BodyStart start() {
        return start;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        upstream.complete(subscription);
    }

    /** Asks for the first part, as soon as the client has offered the body. Call it once. */
    void begin() {
        var _ = upstream.thenAccept(subscription -> subscription.request(1));
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        if (!start.offer(buffers, () -> upstream.join().request(1))) {
            passOn(user -> user.onNext(buffers));
        }
    }

    @Override
    public void onError(Throwable failure) {
        passOn(user -> user.onError(failure));
        start.broke();
    }

    @Override
    public void onComplete() {
        passOn(BodySubscriber::onComplete);
        start.ended();
    }

    private void passOn(Consumer<BodySubscriber<?>> signal) {
        CompletableFuture<BodySubscriber<?>> before = lastSignal;
        lastSignal = before.thenApply(user -> {
            try {
                signal.accept(user);
            } catch (RuntimeException e) {
                // As the client itself treats a subscriber that throws. Otherwise its body would never complete.
                close();
                user.onError(e);
                throw e;
            }
            return user;
        });
    }

    <T extends @Nullable Object> CompletionStage<T> handTo(BodySubscriber<T> user) {
        Replay replay = new Replay(user);
        user.onSubscribe(replay);
        replay.subscribed();
        return user.getBody();
    }

    /** Spends the user's first requests on what the guard has asked for already, and passes the others on. */
    private final class Replay implements Subscription {
        private final List<ByteBuffer> buffers = start.buffers();
        private final BodySubscriber<?> user;
        private final AtomicBoolean startOwed = new AtomicBoolean(!buffers.isEmpty());
        private final AtomicBoolean partInFlight = new AtomicBoolean(start.isStalled());
        private final CompletableFuture<Boolean> startGiven = new CompletableFuture<>();
        private final CompletableFuture<Boolean> partWanted = new CompletableFuture<>();

        Replay(BodySubscriber<?> user) {
            this.user = user;
        }

        void subscribed() {
            if (buffers.isEmpty()) {
                startGiven.complete(true);
            }
            if (!start.isStalled()) {
                partWanted.complete(true);
            }
            var _ = startGiven.runAfterBoth(partWanted, () -> replayed.complete(user));
        }

        @Override
        public void request(long count) {
            long rest = count;
            if (rest > 0 && startOwed.compareAndSet(true, false)) {
                rest--;
                user.onNext(buffers);
                startGiven.complete(true);
            }
            if (rest > 0 && partInFlight.compareAndSet(true, false)) {
                rest--;
                partWanted.complete(true);
            }
            long more = rest;
            if (more > 0 || count <= 0) {
                var _ = replayed.thenRun(() -> upstream.join().request(more));
            }
        }

        @Override
        public void cancel() {
            close();
        }
    }

    @Override
    public void close() {
        var _ = upstream.thenAccept(Subscription::cancel);
    }

    @Override
    public InputStream open() {
        return start.open();
    }
}
