package dev.respite.spring.internal.webclient;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.NettyDataBuffer;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import reactor.core.publisher.Flux;

/** Who releases each of Netty's buffers, which a real client shows only as a leak. */
class FetchedAheadTest {
    private final NettyDataBufferFactory factory = new NettyDataBufferFactory(UnpooledByteBufAllocator.DEFAULT);
    private final List<ByteBuf> made = new ArrayList<>();
    private final FetchedAhead body = new FetchedAhead(2, start -> false);

    private DataBuffer chunk(String text) {
        NettyDataBuffer buffer = factory.allocateBuffer(8);
        made.add(buffer.getNativeBuffer());
        return buffer.write(text, UTF_8);
    }

    private void fetch() {
        assertThat(body.start(Flux.just("a", "b", "c", "d").map(this::chunk)).block())
                .asString(UTF_8)
                .isEqualTo("ab");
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
        body.start(Flux.concat(Flux.just(chunk("ab")), Flux.never())).block();
        body.whole().subscribe(DataBufferUtils::release).dispose();

        body.onNext(chunk("late"));

        assertThat(made).hasSize(2).allMatch(buffer -> buffer.refCnt() == 0);
    }
}
