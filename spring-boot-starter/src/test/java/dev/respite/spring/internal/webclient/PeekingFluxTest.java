package dev.respite.spring.internal.webclient;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.spi.BodyStart;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.NettyDataBuffer;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;

/** Who releases each of Netty's buffers, which a real client shows only as a leak. */
class PeekingFluxTest {
    private static final Duration LONG = Duration.ofMinutes(1);

    private final NettyDataBufferFactory factory = new NettyDataBufferFactory(UnpooledByteBufAllocator.DEFAULT);
    private final List<ByteBuf> made = new ArrayList<>();
    private final PeekingFlux body = new PeekingFlux(new BodyStart(2, start -> false));

    private DataBuffer chunk(String text) {
        NettyDataBuffer buffer = factory.allocateBuffer(8);
        made.add(buffer.getNativeBuffer());
        return buffer.write(text, UTF_8);
    }

    private void fetch() {
        assertThat(body.peek(Flux.just("a", "b", "c", "d").map(this::chunk), LONG)
                        .block()
                        .open())
                .hasContent("ab");
    }

    @Test
    void aResponseThatIsNeverReadHoldsNoBuffer() {
        fetch();

        assertThat(made).hasSize(2).allMatch(buffer -> buffer.refCnt() == 0);
    }

    @Test
    void theCallerGetsEveryByteAndTheBuffersAfterTheStart() {
        fetch();

        DataBuffer whole = DataBufferUtils.join(body.whole()).block();

        assertThat(whole).isInstanceOf(NettyDataBuffer.class);
        assertThat(whole.toString(UTF_8)).isEqualTo("abcd");
        DataBufferUtils.release(whole);
        assertThat(made).hasSize(4).allMatch(buffer -> buffer.refCnt() == 0);
    }

    @Test
    void aChunkThatArrivesAfterACancelIsReleased() {
        body.peek(Flux.concat(Flux.just(chunk("ab")), Flux.never()), LONG).block();
        body.whole().subscribe(DataBufferUtils::release).dispose();

        body.onNext(chunk("late"));

        assertThat(made).hasSize(2).allMatch(buffer -> buffer.refCnt() == 0);
    }

    @Test
    void aChunkThatIsDeliveredAndDiscardedAtOnceIsReleasedOnce() {
        List<DataBuffer> delivered = new ArrayList<>();
        BaseSubscriber<DataBuffer> caller = new BaseSubscriber<>() {
            @Override
            protected void hookOnSubscribe(Subscription subscription) {
                request(1);
            }

            @Override
            protected void hookOnNext(DataBuffer buffer) {
                delivered.add(buffer);
            }
        };
        // As another thread may: between the sink's queueing a chunk and its draining, take the chunk and cancel.
        @SuppressWarnings("serial")
        var racing = new ConcurrentLinkedQueue<PeekingFlux.Chunk>() {
            @Override
            public boolean offer(PeekingFlux.Chunk chunk) {
                super.offer(chunk);
                caller.request(1);
                caller.cancel();
                return true;
            }
        };
        PeekingFlux raced = new PeekingFlux(new BodyStart(2, start -> false), racing);
        raced.peek(Flux.concat(Flux.just(chunk("ab")), Flux.never()), LONG).block();
        raced.whole().subscribe(caller);

        raced.onNext(chunk("raced"));

        assertThat(delivered).hasSize(2);
        assertThat(made.get(1).refCnt()).as("the caller's to release").isEqualTo(1);
    }

    @Test
    void aChunkThatFollowsAStallIsReleasedWithItsUnreadResponse() {
        body.peek(Flux.never(), Duration.ZERO).block();
        body.onNext(chunk("late"));

        body.releaseIfUnread();

        assertThat(made.get(0).refCnt()).isZero();
        assertThatThrownBy(body.whole()::blockLast).hasMessageContaining("released");
    }
}
