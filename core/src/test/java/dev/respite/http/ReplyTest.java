package dev.respite.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyTest {
    @Test
    void headersAreFoldedByName() {
        Map<String, List<String>> headers = new LinkedHashMap<>();
        headers.put(null, List.of("HTTP/1.1 200 OK"));
        headers.put("Retry-After", List.of("1", "2"));
        headers.put("RETRY-AFTER ", List.of(" 3\r"));
        headers.put("Empty", List.of());

        Reply reply = Reply.of(200, headers, null);

        assertThat(reply.headers()).isEqualTo(Map.of("retry-after", "1, 2, 3"));
        assertThat(reply.body()).isEmpty();
    }

    @Test
    void aGzippedBodyIsInflatedOnlyUpToTheLimit() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write("é".repeat(100_000).getBytes(UTF_8));
        }
        Reply reply = Reply.ofBytes(429, Map.of("Content-Encoding", List.of("GZip")), packed.toByteArray());

        assertThat(reply.open(1000).readAllBytes()).hasSize(1000);
        assertThat(reply.body()).hasSize(100_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void aReplayStreamLosesNoByteHoweverItIsPeekedAndRead(int seed) throws IOException {
        Random random = new Random(seed);
        byte[] body = new byte[random.nextInt(30_000)];
        random.nextBytes(body);
        ReplayStream stream = new ReplayStream(new ByteArrayInputStream(body));

        for (int i = 0; i < 3; i++) {
            int length = random.nextInt(body.length);
            InputStream view = stream.peek();
            assertThat(view.read()).isEqualTo(body[0] & 0xff);
            assertThat(view.readNBytes(length)).isEqualTo(Arrays.copyOfRange(body, 1, length + 1));
        }

        assertThat(stream.available()).isPositive();
        assertThat(stream.read()).isEqualTo(body[0] & 0xff);
        assertThat(stream.readAllBytes()).isEqualTo(Arrays.copyOfRange(body, 1, body.length));
        assertThat(stream.read()).isEqualTo(-1);
    }

    @Test
    void aFailureMetWhilePeekingStillReachesTheCaller() {
        ReplayStream stream = new ReplayStream(new InputStream() {
            private boolean failed;

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return read();
            }

            @Override
            public int read() throws IOException {
                if (failed) {
                    return -1;
                }
                failed = true;
                throw new IOException("reset");
            }
        });

        assertThatThrownBy(stream.peek()::read).hasMessage("reset");
        assertThatThrownBy(stream::readAllBytes).hasMessage("reset");
    }
}
