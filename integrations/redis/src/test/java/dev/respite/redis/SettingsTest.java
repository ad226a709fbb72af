package dev.respite.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisURI;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "localhost:6379",
                "http://:hunter2@localhost",
                "redis://",
                "redis://:hunter2@",
                "redis://:hunter2 x@localhost",
                "redis://:hunter2#x@localhost",
                "redis://:hunter2/x@localhost",
                "redis://:hunter2?x@localhost",
                "redis://hunter2?x@localhost",
                "redis://:hunter2@localhost:port",
                "redis://:hunter2@localhost:99999",
                "redis://:hunter2@localhost/first",
                "redis-sentinel://:hunter2@localhost"
            })
    void aBadUrlIsAnErrorThatLeavesOutThePassword(String url) {
        assertThatThrownBy(() -> RedisStore.builder(url))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("The Redis URL is not valid: ")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource({
        "' REDIS://localhost ', localhost, 6379, 0",
        "rediss://user:p%40ss@cache.example:6380/2, cache.example, 6380, 2",
        "redis://:secret@my_redis:7000/1, my_redis, 7000, 1",
        "redis://[::1]:7000, [::1], 7000, 0"
    })
    void aUrlIsReadAsPeopleWriteIt(String url, String host, int port, int database) {
        RedisURI uri = RedisUrls.parse(url);

        assertThat(List.of(uri.getHost(), uri.getPort(), uri.getDatabase())).isEqualTo(List.of(host, port, database));
    }

    @Test
    void aRefusedPasswordIsAnErrorEvenIfTheFirstConnectionJustCloses() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            new Thread(() -> hangUpOnceAndThenRefuse(server)).start();

            assertThatThrownBy(() -> RedisStore.builder("redis://:hunter2@127.0.0.1:" + server.getLocalPort())
                            .timeout(Duration.ofSeconds(20))
                            .build()
                            .close())
                    .hasMessageContaining("WRONGPASS");
        }
    }

    private static void hangUpOnceAndThenRefuse(ServerSocket server) {
        for (boolean first = true; !server.isClosed(); first = false) {
            try (Socket client = server.accept()) {
                if (client.getInputStream().read() >= 0 && !first) {
                    client.getOutputStream().write("-WRONGPASS invalid password\r\n".getBytes(US_ASCII));
                    client.getInputStream().transferTo(OutputStream.nullOutputStream());
                }
            } catch (IOException closed) {
                // The client has gone, or the test is over.
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "{shop}", "my shop"})
    void aPrefixThatWouldBreakTheKeysIsRefused(String prefix) {
        assertThatThrownBy(() -> RedisStore.builder("redis://127.0.0.1").prefix(prefix))
                .hasMessageContaining("prefix");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PT0S", "-PT1S", "PT2M"})
    void aTimeoutOutOfRangeIsRefused(Duration timeout) {
        assertThatThrownBy(() -> RedisStore.builder("redis://127.0.0.1").timeout(timeout))
                .hasMessageContaining("timeout");
    }
}
