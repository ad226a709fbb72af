package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class LoopbackServerTest extends Scenario {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static HttpResponse<String> fetch(HttpRequest.Builder request) throws Exception {
        return HTTP.send(request.build(), BodyHandlers.ofString());
    }

    private static String overSocket(LoopbackServer server, String requests) throws IOException {
        try (Socket socket = new Socket(server.uri("").getHost(), server.uri("").getPort())) {
            socket.getOutputStream().write(requests.getBytes(StandardCharsets.UTF_8));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @Test
    void servesAPlatformOnItsClock() throws Exception {
        SimulatedX x = new SimulatedX(clock).limit(1, Duration.ofMinutes(15));
        try (LoopbackServer server = LoopbackServer.start(x)) {
            HttpRequest.Builder post = HttpRequest.newBuilder(server.uri("/2/tweets"))
                    .header("Authorization", "Bearer a")
                    .POST(BodyPublishers.ofString("héllo"));
            assertThat(fetch(post).statusCode()).isEqualTo(201);
            HttpResponse<String> refusal = fetch(post);
            assertThat(refusal.statusCode()).isEqualTo(429);
            assertThat(refusal.headers().allValues("Date")).containsExactly("Tue, 10 Mar 2026 15:00:00 GMT");
            assertThat(x.timesAccepted("héllo")).isOne();
            assertThat(List.of(server.requests(), server.requests("post"), server.requests("GET")))
                    .containsExactly(2L, 2L, 0L);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', textBlock = """
            /                                  ! Authorization: bearer t+1                                  ! t+1
            /                                  ! Authorization: OAuth oauth_nonce="n", oauth_token="t%2D1"  ! t-1
            /?fields=a{b}&access_token=app|key ! Accept: */*                                                ! app|key
            /                                  ! Content-Type: application/x-www-form-urlencoded            ! form
            /?my_access_token=x                ! Accept: */*                                                ! ''
            """)
    void takesTheAccountFromTheToken(String target, String header, String account) throws IOException {
        try (LoopbackServer server = LoopbackServer.start(request -> Response.of(200, "<" + request.account() + ">"))) {
            assertThat(overSocket(
                            server,
                            "POST " + target + " HTTP/1.1\r\n" + header
                                    + "\r\nContent-Length: 17\r\n\r\naccess_token=form"))
                    .endsWith("<" + account + ">");
        }
    }

    @Test
    void keepsAConnectionAliveThroughHeadAndChunks() throws IOException {
        try (LoopbackServer server = LoopbackServer.start(clock, request -> Response.of(200, request.body() + "!"))) {
            String head = "HTTP/1.1 200 \r\nDate: Tue, 10 Mar 2026 15:00:00 GMT\r\nContent-Length: ";
            assertThat(
                            overSocket(
                                    server,
                                    "HEAD / HTTP/1.1\r\n\r\nPUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2;x=y\r\nab\r\n1\r\nc\r\n0\r\n\r\n"))
                    .isEqualTo(head + "1\r\n\r\n" + head + "4\r\n\r\nabc!");
        }
    }

    @Test
    void dropsAConnectionAfterReadingThePost() {
        try (LoopbackServer server = LoopbackServer.start(request -> Answer.drop())) {
            assertThatIOException()
                    .isThrownBy(() -> fetch(HttpRequest.newBuilder(server.uri("/"))
                            .expectContinue(true)
                            .POST(BodyPublishers.ofString("post"))));
            assertThat(server.requests("POST")).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource({"Content-Type, image/png", "Transfer-Encoding, chunked"})
    void redirectsToTenMegabytes(String header, String value) throws Exception {
        byte[] big = new byte[10_000_000];
        new Random(1).nextBytes(big);
        HttpClient following = HttpClient.newBuilder()
                .followRedirects(HttpClient.Redirect.NORMAL)
                .build();
        try (LoopbackServer server =
                LoopbackServer.start(request -> request.uri().getPath().equals("/big")
                        ? Answer.bytes(200, Map.of(header, List.of(value)), big)
                        : Response.of(302, "").withHeader("Location", "/big"))) {
            byte[] received = following
                    .send(HttpRequest.newBuilder(server.uri("start")).build(), BodyHandlers.ofByteArray())
                    .body();
            assertThat(Arrays.mismatch(received, big)).isEqualTo(-1);
        }
    }

    @Test
    void holdsAHundredRequestsAtOnce() {
        CountDownLatch arrived = new CountDownLatch(100);
        try (LoopbackServer server = LoopbackServer.start(request -> {
            arrived.countDown();
            arrived.await();
            return Response.of(204, "");
        })) {
            HttpRequest get = HttpRequest.newBuilder(server.uri("/")).build();
            var replies = Stream.generate(() -> HTTP.sendAsync(get, BodyHandlers.discarding()))
                    .limit(100)
                    .toList();
            assertThat(replies).allMatch(reply -> reply.join().statusCode() == 204);
        }
    }

    @Test
    void closingEndsACallThatHangs() throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(1);
        LoopbackServer server = LoopbackServer.start(request -> {
            arrived.countDown();
            return new CompletableFuture<Answer>().get();
        });
        var reply = HTTP.sendAsync(
                HttpRequest.newBuilder(server.uri("/"))
                        .POST(BodyPublishers.noBody())
                        .build(),
                BodyHandlers.discarding());
        arrived.await();
        server.close();
        assertThatThrownBy(reply::join).hasCauseInstanceOf(IOException.class);
    }

    @Test
    void namesWhatWentWrong() throws IOException {
        try (LoopbackServer server =
                LoopbackServer.start(request -> Response.of(200, "").withHeader("a", "b\r\nc: d"))) {
            assertThat(overSocket(server, "GET / HTTP/1.1\r\n\r\n"))
                    .startsWith("HTTP/1.1 500")
                    .contains("line break");
            assertThat(overSocket(server, "hello\r\n"))
                    .startsWith("HTTP/1.1 400")
                    .contains("does not start with");
            assertThat(overSocket(server, "PUT / HTTP/1.1\r\nContent-Length: 9999999999\r\n\r\n"))
                    .startsWith("HTTP/1.1 400")
                    .contains("bytes");
        }
    }
}
