package dev.respite.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

/** The contract of {@link InputStream}, at the edges of the streams that show a body. */
class StreamsTest {
    /** It throws once it is closed. */
    private final InputStream source = new BufferedInputStream(new ByteArrayInputStream(new byte[] {1, -2, 3, 4, 5}));

    private final byte[] buffer = new byte[8];

    @Test
    void aLimitedStreamEndsAtItsLimitHoweverItIsRead() throws IOException {
        InputStream limited = new LimitedStream(source, 3);

        assertThat(limited.read()).isEqualTo(1);
        assertThat(limited.read(buffer)).isEqualTo(2);
        assertThat(limited.read()).isEqualTo(-1);
        assertThat(limited.read(buffer)).isEqualTo(-1);
        assertThat(limited.read(buffer, 0, 0)).isZero();
        assertThat(source.read()).isEqualTo(4);
    }

    @Test
    void closingEitherStreamClosesItsSource() throws IOException {
        new LimitedStream(new ReplayStream(source), 3).close();

        assertThatThrownBy(source::read).isInstanceOf(IOException.class);
    }

    @Test
    void aPeekReadsNoFurtherAheadThanItIsAsked() throws IOException {
        ReplayStream stream = new ReplayStream(source);
        InputStream view = stream.peek();

        assertThat(view.read(buffer, 0, 0)).isZero();
        assertThat(view.read(buffer, 0, 3)).isEqualTo(3);
        assertThat(view.read(buffer, 0, 0)).isZero();
        assertThat(source.available()).isEqualTo(2);
    }

    @Test
    void aPeekEndsWithTheBody() throws IOException {
        InputStream view = new ReplayStream(source).peek();

        assertThat(view.readAllBytes()).containsExactly(1, -2, 3, 4, 5);
        assertThat(view.read()).isEqualTo(-1);
        assertThat(view.read(buffer)).isEqualTo(-1);
    }

    @Test
    void aPeekStealsNothingOnceTheCallerHasReadPastWhatWasSeen() throws IOException {
        ReplayStream stream = new ReplayStream(source);
        assertThat(stream.peek().readNBytes(2)).containsExactly(1, -2);
        assertThat(stream.readNBytes(3)).containsExactly(1, -2, 3);

        assertThat(stream.peek().readAllBytes()).containsExactly(1, -2);
        assertThat(stream.readAllBytes()).containsExactly(4, 5);
    }

    @Test
    void whatWasSeenIsAvailableFirstAndThenTheSource() throws IOException {
        ReplayStream stream = new ReplayStream(source);
        assertThat(stream.peek().readNBytes(2)).hasSize(2);

        assertThat(stream.read()).isEqualTo(1);
        assertThat(stream.available()).isEqualTo(1);
        assertThat(stream.read()).isEqualTo(254);
        assertThat(stream.available()).isEqualTo(3);
    }
}
