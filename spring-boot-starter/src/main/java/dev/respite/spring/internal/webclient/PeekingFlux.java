package dev.respite.spring.internal.webclient;

import dev.respite.spi.BodyStart;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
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
final class PeekingFlux extends BaseSubscriber<DataBuffer> {
    private enum Fate {
        OPEN,
        READ,
        RELEASED
    }

    private final BodyStart start;
    private final Sinks.Many<Chunk> rest;
    private final AtomicReference<Fate> fate = new AtomicReference<>(Fate.OPEN);

    /** That of the chunks, since buffers of one kind join without a copy. */
    private volatile DataBufferFactory factory = DefaultDataBufferFactory.sharedInstance;

    /** Whether the whole body is on the heap, so that it holds no connection and no pooled buffer. */
    private volatile boolean allCopied;

    PeekingFlux(BodyStart start) {
        this(start, new ConcurrentLinkedQueue<>());
    }

    /** With a queue by which a test can make a cancel meet an emission. */
    PeekingFlux(BodyStart start, Queue<Chunk> queue) {
        this.start = start;
        this.rest = Sinks.many().unicast().onBackpressureBuffer(queue);
    }

    /** Emits once the rules can read the start. A broken body is left for the caller to meet. */
    Mono<BodyStart> peek(Flux<DataBuffer> body, Duration patience) {
        return Mono.fromFuture(() -> {
            body.subscribe(this);
            return start.ready(patience);
        });
    }

    Flux<DataBuffer> whole() {
        return Flux.defer(() -> fate.compareAndExchange(Fate.OPEN, Fate.READ) == Fate.RELEASED
                ? Flux.error(new IllegalStateException("The body was released, since its request was cancelled"))
                : Flux.concat(head(), tail()).doOnCancel(this::dropRest));
    }

    private Flux<DataBuffer> head() {
        return Flux.fromIterable(start.buffers()).map(bytes -> factory.wrap(bytes.duplicate()));
    }

    private Flux<DataBuffer> tail() {
        return rest.asFlux()
                .doOnRequest(this::request)
                .mapNotNull(Chunk::take)
                .doOnDiscard(Chunk.class, Chunk::release);
    }

    /** Frees the connection, unless the caller is reading the body and so will. */
    void releaseIfUnread() {
        if (!allCopied && fate.compareAndSet(Fate.OPEN, Fate.RELEASED)) {
            dropRest();
        }
    }

    /** A chunk that came after a stall waits in the sink, which gives it up only to a subscriber. */
    private void dropRest() {
        dispose();
        if (start.isStalled()) {
            rest.asFlux().subscribe(Chunk::release, alreadyTaken -> {});
        }
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        request(1);
    }

    @Override
    protected void hookOnNext(DataBuffer buffer) {
        if (start.isCollecting()) {
            factory = buffer.factory();
            byte[] bytes = new byte[buffer.readableByteCount()];
            buffer.read(bytes);
            DataBufferUtils.release(buffer);
            if (!start.offer(List.of(ByteBuffer.wrap(bytes)), () -> request(1))) {
                passOn(factory.wrap(bytes));
            }
        } else {
            passOn(buffer);
        }
    }

    private void passOn(DataBuffer buffer) {
        Chunk next = new Chunk(new AtomicReference<>(buffer));
        if (rest.tryEmitNext(next).isFailure()) {
            next.release();
        }
    }

    @Override
    protected void hookOnComplete() {
        allCopied = start.isCollecting();
        rest.tryEmitComplete();
        start.ended();
    }

    @Override
    protected void hookOnError(Throwable failure) {
        rest.tryEmitError(failure);
        start.broke();
    }

    /** Ends the wait for the start, and with it its timer. */
    @Override
    protected void hookOnCancel() {
        start.broke();
    }

    /** A buffer that goes to one taker only. A sink that is cancelled as it emits both delivers and discards. */
    record Chunk(AtomicReference<@Nullable DataBuffer> buffer) {
        @Nullable
        DataBuffer take() {
            return buffer.getAndSet(null);
        }

        void release() {
            DataBufferUtils.release(take());
        }
    }
}
