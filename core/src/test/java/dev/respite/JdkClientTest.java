package dev.respite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.http.Call;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.CookieManager;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class JdkClientTest extends Scenario {
    private static final HttpClient BARE =
            HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();

    private final Guard guard = guard(Platforms.META).build();
    private final HttpClient http = guard.wrap(BARE);
    private final Deque<Answer> answers = new ConcurrentLinkedDeque<>();
    private final LoopbackServer server =
            LoopbackServer.start(clock, request -> answers.isEmpty() ? Response.of(200, "{}") : answers.remove());

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void shuttingDownReachesTheWrappedClient() throws Exception {
        HttpClient own = HttpClient.newHttpClient();
        HttpClient wrapped = guard.wrap(own);

        wrapped.shutdown();

        assertThat(wrapped.awaitTermination(Duration.ofSeconds(10))).isTrue();
        assertThat(own.isTerminated()).isTrue();
        assertThat(wrapped.isTerminated()).isTrue();
    }

    private HttpRequest.Builder post() {
        return HttpRequest.newBuilder(server.uri("/v21.0/1001/feed")).POST(BodyPublishers.ofString("hello"));
    }

    private <T> HttpResponse<T> send(boolean async, HttpRequest.Builder request, HttpResponse.BodyHandler<T> handler)
            throws Exception {
        try {
            return async ? http.sendAsync(request.build(), handler).get() : http.send(request.build(), handler);
        } catch (ExecutionException e) {
            throw (Exception) e.getCause();
        }
    }

    private static Response error(int code) {
        return Response.of(400, "{\"error\":{\"code\":" + code + "}}");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRefusalIsRetriedAndAStopIsThrownWhateverTheBodyHandler(boolean async) throws Exception {
        answers.addAll(List.of(error(130429), Response.of(200, "done"), error(4)));

        assertThat(send(async, post(), BodyHandlers.ofLines()).body()).containsExactly("done");
        assertThatThrownBy(() -> send(async, post(), BodyHandlers.discarding())).isInstanceOf(BlockedException.class);
        assertThatThrownBy(() -> send(async, post(), BodyHandlers.ofString())).isInstanceOf(BlockedException.class);
        assertThat(server.requests()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPostThatMayHaveGoneThroughIsSentOnce(boolean async) throws Exception {
        send(async, post(), BodyHandlers.ofString());
        answers.add(Answer.drop());
        assertThatThrownBy(() -> send(async, post(), BodyHandlers.ofString())).isInstanceOf(IOException.class);
        assertThat(server.requests("POST")).isEqualTo(2);

        answers.add(Response.of(400, "{\"error\":{\"code\":4,\"error_subcode\":2207051}}"));
        assertThat(send(async, post(), BodyHandlers.ofString()).body()).contains("2207051");
        assertThat(server.requests("POST")).isEqualTo(3);

        answers.addAll(List.of(
                Response.of(303, "").withHeader("Location", "/result"),
                Response.of(429, "").withHeader("Retry-After", "1")));
        assertThat(send(async, post().header("Authorization", "Bearer other"), BodyHandlers.ofString())
                        .statusCode())
                .isEqualTo(429);
        assertThat(server.requests("POST")).isEqualTo(4);
        assertThat(guard.blocks()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 400})
    void aCodeIsFoundAfterTheFirstChunk(int status) {
        answers.add(Response.of(status, "{\"error\":{\"message\":\"" + "x".repeat(60_000) + "\",\"code\":4}}"));

        assertThatThrownBy(() -> send(false, post(), BodyHandlers.ofString())).isInstanceOf(BlockedException.class);
    }

    @Test
    void aSuccessThatNoRuleReadsGoesStraightToTheHandler() throws Exception {
        HttpClient x = guard(Platforms.X).build().wrap(BARE);

        assertThat(x.send(post().build(), BodyHandlers.ofString()).body()).isEqualTo("{}");
        assertThat(x.sendAsync(post().build(), BodyHandlers.ofString()).get().body())
                .isEqualTo("{}");
    }

    @Test
    void aLimitAfterA307IsStillARefusal() throws Exception {
        answers.addAll(List.of(Response.of(307, "").withHeader("Location", "/moved"), error(130429)));

        assertThat(send(false, post(), BodyHandlers.ofString()).statusCode()).isEqualTo(200);
    }

    @Test
    void aStreamedRequestBodyIsNotSentTwice() {
        answers.add(error(130429));
        InputStream once = new ByteArrayInputStream(new byte[10]);

        assertThatThrownBy(() ->
                        send(false, post().POST(BodyPublishers.ofInputStream(() -> once)), BodyHandlers.ofString()))
                .isInstanceOf(BlockedException.class);
        assertThat(server.requests()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"200, 0", "200, 10", "200, 65536", "200, 3000000", "500, 0", "500, 3000000"})
    void bodiesArriveWhole(int status, int size, @TempDir Path folder) throws Exception {
        byte[] body = new byte[size];
        new Random(size).nextBytes(body);
        answers.addAll(Collections.nCopies(3, Answer.bytes(status, Map.of(), body)));

        assertThat(send(false, post(), BodyHandlers.ofByteArray()).body()).isEqualTo(body);
        assertThat(send(true, post(), BodyHandlers.ofInputStream()).body().readAllBytes())
                .isEqualTo(body);
        assertThat(Files.readAllBytes(send(true, post(), BodyHandlers.ofFile(folder.resolve("body")))
                        .body()))
                .isEqualTo(body);
    }

    @Test
    void aRefusalLeavesNothingInTheCallersFile(@TempDir Path folder) throws Exception {
        answers.addAll(List.of(error(130429), Response.of(200, "done")));

        assertThat(send(false, post(), BodyHandlers.ofFile(folder.resolve("body")))
                        .body())
                .hasContent("done");
    }

    @Test
    void aSuccessThatStreamsIsHandedOverAsSoonAsItsOpeningIsKnown() throws Exception {
        try (ServerSocket slow = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            URI uri = URI.create("http://127.0.0.1:" + slow.getLocalPort() + "/me");
            var response = http.sendAsync(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofInputStream());
            try (Socket connection = slow.accept()) {
                connection
                        .getOutputStream()
                        .write("HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n{\"data\":[1,".getBytes(UTF_8));

                assertThat(response.get().body().readNBytes(7)).asString(UTF_8).isEqualTo("{\"data\"");
            }
        }
    }

    @Test
    void aBodyThatBreaksOffFailsAsItWouldUnguarded() {
        answers.add(brokenOff(200, "{\"data\":"));

        assertThatThrownBy(() -> send(false, post(), BodyHandlers.ofString())).isInstanceOf(IOException.class);
        assertThat(server.requests()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRefusalWhoseBodyBreaksOffIsStillARefusal(boolean async) throws Exception {
        answers.add(
                Answer.raw("HTTP/1.1 429 Slow\r\nRetry-After: 2\r\nContent-Length: 500\r\n\r\n{\"err".getBytes(UTF_8)));

        assertThat(send(async, post().GET(), BodyHandlers.ofString()).body()).isEqualTo("{}");
        assertThat(server.requests()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"POST", "GET"})
    void aPostIsNotTakenAsRefusedWhenTheSubcodeMayHaveBrokenOff(String method) {
        answers.add(brokenOff(403, "{\"error\":{\"code\":4,\"error_sub"));

        assertThatThrownBy(() -> send(false, post().method(method, BodyPublishers.noBody()), BodyHandlers.ofString()))
                .isInstanceOf(method.equals("POST") ? IOException.class : BlockedException.class);
        assertThat(guard.blocks()).hasSize(1);
    }

    private static Answer brokenOff(int status, String start) {
        return Answer.raw(("HTTP/1.1 " + status + " No\r\nContent-Length: 500\r\n\r\n" + start).getBytes(UTF_8));
    }

    @Test
    void norIsItResentAfterA429ThatBreaksOffBeforeItsCode() {
        answers.add(brokenOff(429, "{\"error\":{\"mess"));

        assertThatThrownBy(() -> send(false, post(), BodyHandlers.ofString())).isInstanceOf(IOException.class);
        assertThat(server.requests()).isEqualTo(1);
    }

    @Test
    void anotherSubcodeBeforeTheBreakProvesTheRefusal() {
        answers.add(brokenOff(403, "{\"error\":{\"code\":4,\"error_subcode\":1349210,\"mess"));

        assertThatThrownBy(() -> send(false, post(), BodyHandlers.ofString())).isInstanceOf(BlockedException.class);
    }

    @Test
    void aLambdaIsNotRepeatedAfterAWriteWhoseErrorBrokeOff() {
        answers.addAll(List.of(brokenOff(400, "{\"error\":{\"mess"), error(130429)));

        assertThatThrownBy(() -> guard.execute(Call.of("POST", post().build().uri()), () -> {
                    assertThatThrownBy(() -> send(false, post(), BodyHandlers.ofString()))
                            .isInstanceOf(IOException.class);
                    return send(false, post().GET(), BodyHandlers.ofString()).statusCode()
                            + send(false, post().GET(), BodyHandlers.ofString()).statusCode();
                }))
                .isInstanceOf(PartlySentException.class);
        assertThat(server.requests("POST")).isEqualTo(1);
    }

    @Test
    void aProbeWhoseErrorBodyNeverComesDoesNotEndTheBlock() {
        Call call = Call.of("POST", post().build().uri());
        clock.set(refuse(guard, call, metaError(4)).until());
        answers.add(brokenOff(403, ""));

        assertThatThrownBy(() -> send(false, post(), BodyHandlers.ofString())).isInstanceOf(IOException.class);

        assertThat(waitOf(refuse(guard, call, metaError(4)))).hasMinutes(10);
    }

    @Test
    void aClientThatIsWrappedTwiceHasEachReplyReadOnce() throws Exception {
        AtomicInteger read = new AtomicInteger();
        Guard counting = guard(Platforms.META)
                .reader(outcome -> {
                    read.incrementAndGet();
                    return null;
                })
                .build();
        answers.add(error(190));

        assertThat(counting.wrap(counting.wrap(BARE))
                        .send(post().build(), BodyHandlers.ofString())
                        .body())
                .contains("190");
        assertThat(read).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void givingUpOnAnErrorBodyThatStallsClosesTheConnection(boolean async) throws Exception {
        try (ServerSocket slow = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            URI uri = URI.create("http://127.0.0.1:" + slow.getLocalPort() + "/me");
            HttpRequest get = HttpRequest.newBuilder(uri).build();
            CountDownLatch headersRead = new CountDownLatch(1);
            HttpClient watched = guard.wrap(HttpClient.newBuilder()
                    .cookieHandler(new CookieManager(null, (from, cookie) -> {
                        headersRead.countDown();
                        return false;
                    }))
                    .build());
            Future<?> response = async
                    ? watched.sendAsync(get, BodyHandlers.ofString())
                    : onAnotherThread(() -> watched.send(get, BodyHandlers.ofString()));
            try (Socket connection = slow.accept()) {
                connection
                        .getOutputStream()
                        .write("HTTP/1.1 400 Bad\r\nSet-Cookie: a=b\r\nContent-Length: 500\r\n\r\n{".getBytes(UTF_8));
                headersRead.await();

                response.cancel(true);

                assertThat(connection.getInputStream().readAllBytes())
                        .asString(UTF_8)
                        .startsWith("GET /me");
            }
        }
    }

    private static Future<?> onAnotherThread(Callable<?> task) {
        FutureTask<?> future = new FutureTask<>(task);
        new Thread(future).start();
        return future;
    }

    @Test
    void tenantsAreSeparateByTheirTokensUnlessTheCallerNamesThem() throws Exception {
        answers.add(error(17));
        assertThatThrownBy(() -> send(false, post().header("Authorization", "Bearer one"), BodyHandlers.ofString()))
                .isInstanceOf(BlockedException.class);

        assertThat(send(false, post().header("Authorization", "Bearer two"), BodyHandlers.ofString())
                        .statusCode())
                .isEqualTo(200);
        assertThatThrownBy(() -> send(false, post().uri(server.uri("/me?access_token=one")), BodyHandlers.ofString()))
                .isInstanceOf(BlockedException.class);

        guard.hold(Scope.account("42"), START.plusSeconds(60));
        assertThatThrownBy(() -> guard.wrap(BARE, (request, call) -> call.account("42"))
                        .send(post().build(), BodyHandlers.ofString()))
                .isInstanceOf(BlockedException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"form", "multipart", "header"})
    void aTokenIsFoundWhereverItTravels(String place) throws Exception {
        Function<String, HttpRequest.Builder> as = token -> switch (place) {
            case "form" ->
                post().header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(BodyPublishers.ofString("message=hi&access_token=" + token));
            case "multipart" ->
                post().header("Content-Type", "multipart/form-data; boundary=b")
                        .POST(BodyPublishers.ofByteArray(
                                ("--b\r\nContent-Disposition: form-data; name=access_token\r\n\r\n" + token
                                                + "\r\n--b--")
                                        .getBytes(UTF_8)));
            default -> post().header("Access-Token", token);
        };
        answers.add(error(17));

        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> send(false, as.apply("one"), BodyHandlers.ofString()))
                    .isInstanceOf(BlockedException.class);
        }
        assertThat(send(false, as.apply("two"), BodyHandlers.ofString()).statusCode())
                .isEqualTo(200);
        assertThat(server.requests()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void insideAttemptItTakesOverTheProbeAndSendsOnce(boolean async) throws Exception {
        Call call = Call.of("POST", post().build().uri()).account("a");
        clock.set(refuse(guard, call, metaError(4)).until());
        answers.add(error(130429));

        assertThat(guard.attempt(call, () -> send(async, post(), BodyHandlers.ofString()))
                        .getLeft()
                        .scope()
                        .account())
                .isEqualTo("a");
        assertThat(server.requests()).isEqualTo(1);

        advance(1);
        assertThat(guard.attempt(
                                call,
                                () -> send(async, post(), BodyHandlers.ofString())
                                        .body())
                        .get())
                .isEqualTo("{}");
        assertThat(waits).isEmpty();
    }

    @Test
    void itKeepsTheClientsSettings() {
        assertThat(http.followRedirects()).isEqualTo(HttpClient.Redirect.NORMAL);
        assertThat(List.of(
                        http.version(),
                        http.sslContext(),
                        http.executor(),
                        http.proxy(),
                        http.connectTimeout(),
                        http.cookieHandler(),
                        http.authenticator()))
                .isEqualTo(List.of(
                        BARE.version(),
                        BARE.sslContext(),
                        BARE.executor(),
                        BARE.proxy(),
                        BARE.connectTimeout(),
                        BARE.cookieHandler(),
                        BARE.authenticator()));
    }
}
