package dev.respite;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow.Subscription;

/** Holds the start of a body back from the user's handler until it has been seen, and then hands over all of it. */
final class PeekingHandler<T> implements BodyHandler<T> {
    private final BodyHandler<T> handler;
    private final Guard guard;
    private final Call call;
    private volatile List<ByteBuffer> start = List.of();

    PeekingHandler(BodyHandler<T> handler, Guard guard, Call call) {
        this.handler = handler;
        this.guard = guard;
        this.call = call;
    }

    @Override
    public BodySubscriber<T> apply(ResponseInfo info) {
        int limit = guard.platform().bodyLimit(call, info.statusCode());
        return limit == 0 ? handler.apply(info) : new Peeking(handler.apply(info), limit);
    }

    GuardedHttpClient.Answer<T> answer(HttpResponse<T> response) {
        Reply.Body copy = () -> new BufferStream(start);
        return new GuardedHttpClient.Answer<>(response, Replies.of(response, copy));
    }

    /** Reads buffers without moving their positions. */
    private static final class BufferStream extends InputStream {
        private final Iterator<ByteBuffer> rest;
        private ByteBuffer current = ByteBuffer.allocate(0);

        BufferStream(List<ByteBuffer> buffers) {
            this.rest = buffers.iterator();
        }

        private boolean advance() {
            while (!current.hasRemaining() && rest.hasNext()) {
                current = rest.next().duplicate();
            }
            return current.hasRemaining();
        }

        @Override
        public int read() {
            return advance() ? current.get() & 0xff : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            if (!advance()) {
                return -1;
            }
            int count = Math.min(length, current.remaining());
            current.get(into, offset, count);
            return count;
        }
    }

    /** A subscriber to the client until it has enough, and from then on the subscription of the user's subscriber. */
    private final class Peeking implements BodySubscriber<T>, Subscription {
        private final BodySubscriber<T> user;
        private final int limit;
        private final List<ByteBuffer> held = new ArrayList<>();
        private final CompletableFuture<T> body = new CompletableFuture<>();
        private final CompletableFuture<Subscription> upstream = new CompletableFuture<>();

        /** Completes once the held buffers are delivered. The end of the body must not overtake them. */
        private final CompletableFuture<Boolean> replayed = new CompletableFuture<>();

        private long size;
        private volatile boolean handedOver;
        private boolean replaying;

        Peeking(BodySubscriber<T> user, int limit) {
            this.user = user;
            this.limit = limit;
        }

        @Override
        public CompletionStage<T> getBody() {
            return body;
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            upstream.complete(subscription);
            subscription.request(1);
        }

        @Override
        public void onNext(List<ByteBuffer> buffers) {
            if (handedOver) {
                user.onNext(buffers);
                return;
            }
            held.addAll(buffers);
            size += buffers.stream().mapToLong(ByteBuffer::remaining).sum();
            if (size < limit) {
                upstream.join().request(1);
            } else {
                handOver();
            }
        }

        @Override
        public void onError(Throwable failure) {
            handOver();
            var unused = replayed.thenRun(() -> user.onError(failure));
        }

        @Override
        public void onComplete() {
            handOver();
            var unused = replayed.thenRun(user::onComplete);
        }

        private void handOver() {
            if (handedOver) {
                return;
            }
            start = held.stream().map(ByteBuffer::duplicate).toList();
            handedOver = true;
            user.getBody().whenComplete((value, failure) -> {
                if (failure == null) {
                    body.complete(value);
                } else {
                    body.completeExceptionally(failure);
                }
            });
            user.onSubscribe(this);
            if (held.isEmpty()) {
                replayed.complete(true);
            }
        }

        @Override
        public void request(long count) {
            if (replayed.isDone()) {
                var unused = upstream.thenAccept(subscription -> subscription.request(count));
            } else if (firstDemand()) {
                // Demand goes upstream only after this, so that no later buffer overtakes the held ones.
                user.onNext(held);
                replayed.complete(true);
                if (count > 1) {
                    request(count - 1);
                }
            } else {
                var unused = replayed.thenRun(() -> request(count));
            }
        }

        private synchronized boolean firstDemand() {
            boolean first = !replaying && !held.isEmpty();
            replaying = true;
            return first;
        }

        @Override
        public void cancel() {
            var unused = upstream.thenAccept(Subscription::cancel);
        }
    }
}
