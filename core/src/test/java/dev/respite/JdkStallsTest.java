package dev.respite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.respite.http.Call;
import dev.respite.http.ReplayStream;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.UnreliableServer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JDK's client against replies that hang, and callers that give up. */
@Timeout(90)
class JdkStallsTest extends Scenario {
    private static final HttpClient BARE =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Duration LONG = Duration.ofSeconds(20);
    private static final byte[] STALLED_LIMIT =
            "HTTP/1.1 429 Slow\r\nRetry-After: 60\r\nContent-Length: 9\r\n\r\n{\"err".getBytes(UTF_8);

    @AutoClose
    private final LoopbackServer server = LoopbackServer.start(clock, request -> Answer.stall(STALLED_LIMIT));

    private static HttpRequest.Builder post(URI uri) {
        return HttpRequest.newBuilder(uri).POST(BodyPublishers.ofString("hello"));
    }

    private Guard impatient(Platform platform) {
        return guard(platform).maxWait(Duration.ZERO).build();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theHeadersOfAStalledRefusalStartItsBlock(boolean async) throws Exception {
        Guard guard = impatient(Platforms.X);
        HttpClient http = guard.wrap(BARE);
        HttpRequest request = post(server.uri("/2/tweets")).build();

        for (int i = 0; i < 21; i++) {
            Throwable failure = async
                    ? catchThrowable(http.sendAsync(request, BodyHandlers.ofString())::join)
                            .getCause()
                    : catchThrowable(() -> http.send(request, BodyHandlers.ofString()));
            assertThat(failure).isInstanceOf(BlockedException.class);
        }

        assertThat(server.requests()).isEqualTo(1);
        assertThat(waitOf(guard.blocks().get(0))).hasSeconds(60);
        assertThat(server.awaitNoStalls(LONG)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"err"})
    void aRefusalThatBreaksOffAtOnceIsNeverMissed(String start) {
        byte[] broken = ("HTTP/1.1 429 Slow\r\nRetry-After: 60\r\nContent-Length: 9\r\n\r\n" + start).getBytes(UTF_8);
        try (LoopbackServer hasty = LoopbackServer.start(clock, request -> Answer.raw(broken))) {
            HttpRequest request = post(hasty.uri("/2/tweets")).build();
            // Now and then the client reports the break in place of the response.
            for (int i = 0; i < 100; i++) {
                HttpClient http = impatient(Platforms.X).wrap(BARE);
                Throwable failure = i % 2 == 0
                        ? catchThrowable(http.sendAsync(request, BodyHandlers.ofString())::join)
                                .getCause()
                        : catchThrowable(() -> http.send(request, BodyHandlers.ofString()));
                assertThat(failure).isInstanceOf(BlockedException.class);
            }
        }
    }

    @Test
    void aStalledStreamInALambdaStartsItsBlockToo() throws Exception {
        HttpRequest request = post(server.uri("/2/tweets")).build();

        var result = impatient(Platforms.X)
                .attempt(Call.of("POST", request.uri()), () -> BARE.send(request, ReplayStream.bodyHandler()));

        assertThat(waitOf(result.getLeft())).hasSeconds(60);
        assertThat(server.awaitNoStalls(LONG)).isZero();
    }

    @Test
    void aStalledErrorThatMayNotBeARefusalEndsWithTheRequestsTimeout() throws Exception {
        Guard guard = impatient(Platforms.META);
        HttpRequest request =
                post(server.uri("/me/feed")).timeout(Duration.ofSeconds(2)).build();

        assertThatThrownBy(() -> guard.wrap(BARE).send(request, BodyHandlers.ofString()))
                .isInstanceOf(HttpTimeoutException.class);

        assertThat(guard.blocks()).hasSize(1);
        assertThat(server.awaitNoStalls(LONG)).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBodyThatGoesOnAfterAStallArrivesWhole(boolean wrapped) throws Exception {
        Guard guard = impatient(Platforms.META);
        var caller = Executors.newSingleThreadExecutor();
        try (ServerSocket slow = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            HttpRequest request = post(URI.create("http://127.0.0.1:" + slow.getLocalPort() + "/me/feed"))
                    .build();
            var response = caller.submit(() -> wrapped
                    ? guard.wrap(BARE).send(request, BodyHandlers.ofInputStream())
                    : guard.execute(
                            Call.of("POST", request.uri()), () -> BARE.send(request, ReplayStream.bodyHandler())));
            try (Socket connection = slow.accept()) {
                connection.getOutputStream().write(STALLED_LIMIT);
                var body = response.get().body();
                connection.getOutputStream().write("\":1}".getBytes(UTF_8));

                assertThat(body).hasContent("{\"err\":1}");
            }
        } finally {
            caller.shutdownNow();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void cancelsTimeoutsAndDropsLeaveNoDuplicateAndNoConnection(boolean meta) throws Exception {
        HttpClient http = guard(meta ? Platforms.META : Platforms.HTTP).build().wrap(BARE);
        Random random = new Random(12);
        Semaphore places = new Semaphore(16);
        try (UnreliableServer unreliable = new UnreliableServer(clock, 12)) {
            for (int post = 0; post < 400; post++) {
                places.acquire();
                var response = http.sendAsync(post(unreliable.uriOf(post)).build(), BodyHandlers.ofString());
                int millis = random.nextBoolean() ? random.nextInt(15) : 300;
                var _ = random.nextBoolean()
                        ? response.orTimeout(millis, MILLISECONDS)
                        : response.copy()
                                .orTimeout(millis, MILLISECONDS)
                                .whenComplete((done, e) -> response.cancel(true));
                var _ = response.whenComplete((done, failure) -> places.release());
            }
            places.acquire(16);

            assertThat(unreliable.forgottenConnections(LONG)).isZero();
            assertThat(unreliable.duplicates()).isEmpty();
            assertThat(unreliable.published()).isGreaterThan(40);
        }
    }
}
