package dev.respite.okhttp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Answer;
import io.github.resilience4j.retry.RetryRegistry;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import okhttp3.Call;
import okhttp3.FormBody;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;

@Timeout(30)
class GuardedOkHttpTest extends Scenario {
    private final CompletableFuture<Duration> waiting = new CompletableFuture<>();

    /** Its waits never end by themselves. */
    private final OkHttpClient stuck = GuardedOkHttp.wrap(
            guard(Platforms.HTTP)
                    .timer(wait -> {
                        waiting.complete(wait);
                        return new CompletableFuture<>();
                    })
                    .build(),
            bare);

    @Test
    void waitsOutARefusalAndClosesItsResponse() throws Exception {
        script(tooMany(3));
        assertThat(status(client, post())).isEqualTo(200);
        assertThat(clock.instant()).isBetween(START.plusSeconds(3), START.plusSeconds(4));
        assertThat(received).extracting(request -> request.body()).containsExactly("hello", "hello");
        assertThat(bare.connectionPool().idleConnectionCount())
                .isEqualTo(bare.connectionPool().connectionCount());
    }

    @Test
    void anEnqueuedCallWaitsToo() throws Exception {
        script(tooMany(3));
        assertThat(await(enqueue(client.newCall(post().build()))).body().string())
                .isEqualTo("ok");
        assertThat(server.requests()).isEqualTo(2);
    }

    @Test
    void aLongWaitIsAnIOExceptionWithTheBlock() {
        script(tooMany(900));
        List<Throwable> failures = List.of(
                catchThrowable(() -> status(client, post())),
                catchThrowable(() -> await(enqueue(client.newCall(post().build())))));
        assertThat(failures)
                .allSatisfy(failure -> assertThat(failure)
                        .hasCauseInstanceOf(BlockedException.class)
                        .isInstanceOfSatisfying(
                                BlockedIOException.class,
                                blocked -> assertThat(blocked.block().until()).isEqualTo(START.plusSeconds(900))));
        assertThat(server.requests()).isEqualTo(1);
    }

    @Test
    void cancellingEndsAWait() throws Exception {
        script(tooMany(5));
        Call call = stuck.newCall(post().build());
        CompletableFuture<Response> result = enqueue(call);
        waiting.get();
        call.cancel();
        assertThatThrownBy(() -> await(result)).isInstanceOf(BlockedIOException.class);
        assertThat(server.requests()).isEqualTo(1);
    }

    @Test
    void theCallTimeoutEndsAWait() {
        script(tooMany(5));
        OkHttpClient hurried =
                stuck.newBuilder().callTimeout(Duration.ofMillis(1500)).build();
        assertThatThrownBy(() -> status(hurried, post()))
                .isInstanceOf(InterruptedIOException.class)
                .hasCauseInstanceOf(BlockedIOException.class);
    }

    @Test
    void anInterruptEndsAWaitAndStaysSet() {
        script(tooMany(5));
        Thread caller = Thread.currentThread();
        var _ = waiting.thenRun(caller::interrupt);
        Throwable failure = catchThrowable(() -> status(stuck, post()));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).isInstanceOf(BlockedIOException.class);
    }

    @Test
    void aOneShotBodyIsNotSentAgain() {
        script(tooMany(1));
        RequestBody stream = new RequestBody() {
            @Override
            public MediaType contentType() {
                return MediaType.get("text/plain");
            }

            @Override
            public void writeTo(BufferedSink sink) throws IOException {
                sink.writeUtf8("once");
            }

            @Override
            public boolean isOneShot() {
                return true;
            }
        };
        assertThatThrownBy(() -> status(client, get().post(stream))).isInstanceOf(BlockedIOException.class);
        assertThat(server.requests()).isEqualTo(1);
    }

    @Test
    void tokensKeepTenantsApartWhereverTheyTravel() throws Exception {
        script(tooMany(900));
        RequestBody form = new FormBody.Builder().add("access_token", "alice").build();
        String query = server.uri("/posts?access_token=alice").toString();
        for (var alice : List.of(post().header("Authorization", "Bearer alice"), get().post(form), post().url(query))) {
            assertThatThrownBy(() -> status(client, alice)).isInstanceOf(BlockedIOException.class);
        }
        assertThat(status(client, post().header("Authorization", "Bearer bob"))).isEqualTo(200);
        assertThat(server.requests()).isEqualTo(2);
    }

    @Test
    void aDerivedClientIsGuardedOnceAndShowsItsToken() {
        OkHttpClient derived = GuardedOkHttp.wrap(
                guard,
                client.newBuilder()
                        .addInterceptor(chain -> chain.proceed(
                                post().header("Authorization", "Bearer alice").build()))
                        .build());
        script(tooMany(900));
        assertThatThrownBy(() -> status(derived, post())).isInstanceOf(BlockedIOException.class);
        assertThat(guard.blocks().get(0).scope().account()).startsWith("token:");
        assertThat(derived.interceptors()).hasSize(client.interceptors().size() + 1);
        assertThat(derived.networkInterceptors()).hasSize(1);
    }

    @Test
    void aTagGivesTheAccountPriorityAndCost() throws Exception {
        Guard youtube = guard(Platforms.YOUTUBE).budget("units", 100).build();
        OkHttpClient priced = GuardedOkHttp.wrap(youtube, bare);
        var videos = get().url(server.uri("/youtube/v3/videos").toString());

        assertThat(status(priced, videos.tag(CallTag.class, call -> call.cost(99))))
                .isEqualTo(200);
        assertThatThrownBy(() -> status(priced, videos.tag(CallTag.class, call -> call.background())))
                .isInstanceOf(BlockedIOException.class);
        assertThat(status(priced, videos.tag(CallTag.class, call -> call))).isEqualTo(200);

        script(tooMany(900));
        assertThatThrownBy(() -> status(client, post().tag(CallTag.class, CallTag.account("42"))))
                .isInstanceOf(BlockedIOException.class);
        assertThat(guard.blocks().get(0).scope().account()).isEqualTo("42");
    }

    @Test
    void aUrlThatIsNoUriIsGuardedToo() throws Exception {
        script(tooMany(1));
        assertThat(status(client, get().url(server.uri("/me") + "?fields=posts{id}&access_token=1|2")))
                .isEqualTo(200);
        assertThat(server.requests()).isEqualTo(2);
    }

    @Test
    void aBadTagFailsTheCallAndNamesTheCause() {
        Call call =
                client.newCall(post().tag(CallTag.class, CallTag.account(" ")).build());
        assertThatThrownBy(() -> await(enqueue(call))).hasMessageStartingWith("An account id must not be blank");
    }

    @Test
    void anInterceptorsOwnExceptionPassesThrough() {
        var broken = new IllegalStateException("theirs");
        OkHttpClient failing = client.newBuilder()
                .addInterceptor(chain -> {
                    throw broken;
                })
                .build();
        assertThatThrownBy(() -> status(failing, get())).isSameAs(broken);
    }

    @Test
    void aBodyThatWasPeekedArrivesWholeOrStillBroken() throws Exception {
        OkHttpClient meta = GuardedOkHttp.wrap(guard(Platforms.META).build(), bare);
        String large = "{\"error\":{\"code\":100,\"message\":\"" + "x".repeat(300_000) + "\"}}";
        script(
                answer(400, large),
                Answer.raw("HTTP/1.1 400 Bad\r\nContent-Length: 99\r\n\r\n{\"error\":".getBytes(UTF_8)));

        assertThat(meta.newCall(get().build()).execute().body().string()).isEqualTo(large);
        try (Response cut = meta.newCall(get().build()).execute()) {
            assertThatThrownBy(() -> cut.body().string()).isInstanceOf(IOException.class);
        }
    }

    @Test
    void aTokenAppearsInNothingThatWeEmit() {
        Logger log = (Logger) LoggerFactory.getLogger("dev.respite");
        ListAppender<ILoggingEvent> lines = new ListAppender<>();
        lines.start();
        log.addAppender(lines);
        log.setLevel(Level.TRACE);
        List<Object> emitted = new ArrayList<>();
        RetryRegistry retries = RetryRegistry.ofDefaults();
        Guard watched =
                guard(Platforms.HTTP).name("watched").retryRegistry(retries).build();
        retries.retry("watched").getEventPublisher().onEvent(emitted::add);
        OkHttpClient guarded = GuardedOkHttp.wrap(watched, bare);
        var request = post().url(server.uri("/posts?access_token=CANARY").toString())
                .header("Authorization", "Bearer CANARY");
        script(Answer.drop(), tooMany(1), answer(429, "CANARY").withHeader("Retry-After", "900"));
        try {
            assertThatThrownBy(() -> status(guarded, request)).isInstanceOf(IOException.class);
            Throwable blocked = catchThrowable(() -> status(guarded, request));
            assertThat(emitted).isNotEmpty();
            assertThat(lines.list).isNotEmpty();
            emitted.addAll(List.of(blocked, blocked.getCause(), watched.blocks(), lines.list));
            assertThat(emitted.toString()).doesNotContain("CANARY");
        } finally {
            log.detachAppender(lines);
            log.setLevel(null);
        }
    }
}
