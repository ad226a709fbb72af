package dev.respite.spring.internal.webclient;

import dev.respite.http.Reply;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Fetches the start of a reactive body for a guard, and then gives the caller all of it. The rest stays on the wire
 * until the caller asks. The start is copied to the heap, so a response that is dropped leaks no pooled buffer.
 */
final class FetchedAhead extends BaseSubscriber<DataBuffer> {
    private final int limit;
    private final Predicate<Reply.Body> isEnough;
    private final ByteArrayOutputStream start = new ByteArrayOutputStream();
    private final Sinks.One<byte[]> fetched = Sinks.one();
    private final Sinks.Many<Chunk> rest = Sinks.many().unicast().onBackpressureBuffer();

    /** That of the chunks, since buffers of one kind join without a copy. */
    private volatile DataBufferFactory factory = DefaultDataBufferFactory.sharedInstance;

    private boolean paused;

    FetchedAhead(int limit, Predicate<Reply.Body> isEnough) {
        this.limit = limit;
        this.isEnough = isEnough;
    }

    /** Emits at the limit, at the body's end, or once the start is enough. A broken body is left for the caller to meet. */
    Mono<byte[]> start(Flux<DataBuffer> body) {
        return Mono.defer(() -> {
            body.subscribe(this);
            return fetched.asMono().doOnCancel(this::dispose);
        });
    }

    Flux<DataBuffer> whole() {
        Mono<DataBuffer> head =
                fetched.asMono().filter(bytes -> bytes.length > 0).map(bytes -> factory.wrap(bytes));
        Flux<DataBuffer> tail = rest.asFlux()
                .doOnRequest(this::request)
                .mapNotNull(Chunk::take)
                .doOnDiscard(Chunk.class, Chunk::release);
        return Flux.concat(head, tail).doOnCancel(this::dispose);
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        request(1);
    }

    @Override
    protected void hookOnNext(DataBuffer buffer) {
        if (paused) {
            Chunk next = new Chunk(new AtomicReference<>(buffer));
            if (rest.tryEmitNext(next).isFailure()) {
                next.release();
            }
            return;
        }
        factory = buffer.factory();
        byte[] chunk = new byte[buffer.readableByteCount()];
        buffer.read(chunk);
        DataBufferUtils.release(buffer);
        start.writeBytes(chunk);
        paused = start.size() >= limit || isEnough.test(() -> new ByteArrayInputStream(start.toByteArray()));
        if (paused) {
            fetched.tryEmitValue(start.toByteArray());
        } else {
            request(1);
        }
    }

    @Override
    protected void hookOnComplete() {
        rest.tryEmitComplete();
        fetched.tryEmitValue(start.toByteArray());
    }

    @Override
    protected void hookOnError(Throwable failure) {
        rest.tryEmitError(failure);
        fetched.tryEmitValue(start.toByteArray());
    }

    /** A buffer that goes to one taker only. A sink that is cancelled as it emits both delivers and discards. */
    private record Chunk(AtomicReference<@Nullable DataBuffer> buffer) {
        @Nullable
        DataBuffer take() {
            return buffer.getAndSet(null);
        }

        void release() {
            DataBufferUtils.release(take());
        }
    }
}
