package dev.respite.okhttp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.Guard;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okio.ByteString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cancel still reaches the connection once a call that was refused at first has its response. */
@Timeout(60)
class CancelAfterAWaitTest extends Scenario {
    /** Its waits take a moment, since a call does not leave the dispatcher for one that is over at once. */
    private final Guard slow = guard(Platforms.HTTP)
            .timer(wait -> CompletableFuture.runAsync(
                    () -> clock.advance(wait), CompletableFuture.delayedExecutor(1, SECONDS)))
            .build();

    private final OkHttpClient guarded = GuardedOkHttp.wrap(slow, bare);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCancelEndsTheReadOfABody(boolean derived) throws Exception {
        script(tooMany(5), Answer.stall("HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nabc".getBytes(UTF_8)));
        Call call = (derived ? guarded.newBuilder().build() : guarded).newCall(get().build());

        try (Response response = await(enqueue(call))) {
            call.cancel();

            assertThatThrownBy(() -> response.body().string())
                    .isInstanceOf(IOException.class)
                    .isNotInstanceOf(InterruptedIOException.class);
        }
    }

    private static Answer upgrade(dev.respite.testkit.Request request) {
        String key = request.header("Sec-WebSocket-Key").orElseThrow() + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
        String head = "HTTP/1.1 101 \r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: "
                + ByteString.encodeUtf8(key).sha1().base64() + "\r\n\r\n";
        return Answer.stall(head.getBytes(UTF_8));
    }

    @Test
    void aCancelClosesAWebSocket() throws Exception {
        AtomicInteger handshakes = new AtomicInteger();
        CompletableFuture<Boolean> opened = new CompletableFuture<>();
        CompletableFuture<Throwable> ended = new CompletableFuture<>();
        WebSocketListener listener = new WebSocketListener() {
            @Override
            public void onOpen(WebSocket socket, Response response) {
                opened.complete(true);
            }

            @Override
            public void onFailure(WebSocket socket, Throwable failure, Response response) {
                ended.complete(failure);
            }
        };
        try (LoopbackServer chat = LoopbackServer.start(
                clock, request -> handshakes.incrementAndGet() == 1 ? tooMany(5) : upgrade(request))) {
            Request request = get().url(chat.uri("/chat").toString()).build();
            WebSocket socket = guarded.newWebSocket(request, listener);
            opened.get(20, SECONDS);

            socket.cancel();

            assertThat(ended.get(5, SECONDS)).isInstanceOf(IOException.class);
        }
    }
}
