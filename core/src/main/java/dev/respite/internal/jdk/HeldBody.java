package dev.respite.internal.jdk;

import dev.respite.http.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow.Subscriber;
import java.util.concurrent.Flow.Subscription;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A body of the JDK's client, paused after its start. Once the guard has read that, the user's subscriber gets all of
 * it; or, after a refusal, none, so that no error text is left in the user's file.
 */
final class HeldBody implements Subscriber<List<ByteBuffer>>, Reply.Body, AutoCloseable {
    private final int limit;
    private final Predicate<Reply.Body> isEnough;
    private final List<ByteBuffer> start = new ArrayList<>();
    private final CompletableFuture<HeldBody> paused = new CompletableFuture<>();
    private final CompletableFuture<Subscription> upstream = new CompletableFuture<>();

    /** Completes once the user has the start. Nothing that follows it may overtake it. */
    private final CompletableFuture<BodySubscriber<?>> replayed = new CompletableFuture<>();

    private long size;
    private volatile @Nullable Throwable broken;

    HeldBody(int limit, Predicate<Reply.Body> isEnough) {
        this.isEnough = isEnough;
        this.limit = limit;
    }

    /** Completes once the start is here. A body that breaks off is left for the user to meet. */
    CompletableFuture<HeldBody> paused() {
        return paused;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        upstream.complete(subscription);
        subscription.request(1);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        if (paused.isDone()) {
            var unused = replayed.thenAccept(user -> user.onNext(buffers));
            return;
        }
        for (ByteBuffer buffer : buffers) {
            start.add(buffer);
            size += buffer.remaining();
        }
        if (size < limit && !isEnough.test(this)) {
            upstream.join().request(1);
        } else {
            paused.complete(this);
        }
    }

    @Override
    public void onError(Throwable failure) {
        broken = failure;
        var unused = replayed.thenAccept(user -> user.onError(failure));
        paused.complete(this);
    }

    @Override
    public void onComplete() {
        var unused = replayed.thenAccept(BodySubscriber::onComplete);
        paused.complete(this);
    }

    <T extends @Nullable Object> CompletionStage<T> handTo(BodySubscriber<T> user) {
        AtomicBoolean asked = new AtomicBoolean(start.isEmpty());
        user.onSubscribe(new Subscription() {
            @Override
            public void request(long count) {
                long rest = count;
                if (count > 0 && asked.compareAndSet(false, true)) {
                    user.onNext(start);
                    replayed.complete(user);
                    if (--rest == 0) {
                        return;
                    }
                }
                long more = rest;
                var unused = replayed.thenRun(() -> upstream.join().request(more));
            }

            @Override
            public void cancel() {
                close();
            }
        });
        if (start.isEmpty()) {
            replayed.complete(user);
        }
        return user.getBody();
    }

    @Override
    public void close() {
        var unused = upstream.thenAccept(Subscription::cancel);
    }

    @Override
    public InputStream open() {
        Iterator<ByteBuffer> rest = start.iterator();
        return new InputStream() {
            private ByteBuffer current = ByteBuffer.allocate(0);

            private boolean advance() throws IOException {
                while (!current.hasRemaining() && rest.hasNext()) {
                    current = rest.next().duplicate();
                }
                if (!current.hasRemaining() && broken != null) {
                    throw new IOException(broken);
                }
                return current.hasRemaining();
            }

            @Override
            public int read() throws IOException {
                return advance() ? current.get() & 0xff : -1;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (!advance()) {
                    return -1;
                }
                int count = Math.min(length, current.remaining());
                current.get(into, offset, count);
                return count;
            }
        };
    }
}
