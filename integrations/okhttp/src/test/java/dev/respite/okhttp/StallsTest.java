package dev.respite.okhttp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.Guard;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Answer;
import dev.respite.testkit.UnreliableServer;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** OkHttp against replies that hang, and callers that give up. */
@Timeout(90)
class StallsTest extends Scenario {
    private static final Duration LONG = Duration.ofSeconds(20);

    @Test
    void theHeadersOfAStalledRefusalStartItsBlockWithNoReadTimeout() throws Exception {
        script(Answer.stall("HTTP/1.1 429 Slow\r\nRetry-After: 60\r\nContent-Length: 9\r\n\r\n{".getBytes(UTF_8)));
        Guard x = guard(Platforms.X).maxWait(Duration.ZERO).build();
        OkHttpClient patient = GuardedOkHttp.wrap(
                x, bare.newBuilder().readTimeout(Duration.ZERO).build());

        assertThatThrownBy(() -> status(patient, post())).isInstanceOf(BlockedIOException.class);

        assertThat(x.blocks().get(0).until()).isEqualTo(START.plusSeconds(60));
        assertThat(server.awaitNoStalls(LONG)).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void cancelsTimeoutsAndDropsLeaveNoDuplicateAndNoConnection(boolean meta) throws Exception {
        // A wait takes a moment, so that calls leave the dispatcher and are given up there too.
        Guard guard = guard(meta ? Platforms.META : Platforms.HTTP)
                .timer(wait -> CompletableFuture.runAsync(
                        () -> clock.advance(wait), CompletableFuture.delayedExecutor(5, MILLISECONDS)))
                .build();
        bare.dispatcher().setMaxRequestsPerHost(12);
        OkHttpClient guarded = GuardedOkHttp.wrap(guard, bare);
        Random random = new Random(12);
        Semaphore places = new Semaphore(16);
        try (UnreliableServer unreliable = new UnreliableServer(clock, 12)) {
            for (int post = 0; post < 400; post++) {
                places.acquire();
                Call call = guarded.newCall(
                        post().url(unreliable.uriOf(post).toString()).build());
                int millis = random.nextBoolean() ? 1 + random.nextInt(15) : 300;
                boolean byTimeout = random.nextBoolean();
                call.timeout().timeout(byTimeout ? millis : 0, MILLISECONDS);
                var _ = enqueue(call).thenAccept(StallsTest::read).whenComplete((done, e) -> places.release());
                if (!byTimeout) {
                    CompletableFuture.delayedExecutor(millis, MILLISECONDS, Runnable::run)
                            .execute(call::cancel);
                }
            }
            places.acquire(16);

            assertThat(unreliable.forgottenConnections(LONG)).isZero();
            assertThat(bare.connectionPool().idleConnectionCount())
                    .isEqualTo(bare.connectionPool().connectionCount());
            assertThat(unreliable.duplicates()).isEmpty();
            assertThat(unreliable.published()).isGreaterThan(40);
        }
    }

    private static void read(Response response) {
        try (response) {
            response.body().bytes();
        } catch (IOException brokenOrGivenUp) {
            // Only what is left behind matters here.
        }
    }
}
