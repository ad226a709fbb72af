package dev.respite.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Response;
import dev.respite.testkit.SimulatedHttp;
import dev.respite.testkit.SimulatedTikTok;
import dev.respite.testkit.SimulatedYouTube;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Four instances in four JVMs, judged by what the platform receives. */
@ParameterizedClass
@EnumSource(value = Backend.class, mode = EnumSource.Mode.EXCLUDE, names = "MEMORY")
class SeparateJvmsTest extends OnStore {
    private static final List<Jvm> JVMS = new ArrayList<>();

    @BeforeEach
    void startJvms() {
        while (JVMS.size() < 4) {
            JVMS.add(new Jvm());
        }
    }

    @AfterEach
    void closeStores() {
        all("close");
    }

    @AfterAll
    static void killJvms() {
        JVMS.forEach(Jvm::close);
    }

    private static List<String> all(String command) {
        return JVMS.stream().map(jvm -> jvm.ask(command)).toList().stream()
                .map(CompletableFuture::join)
                .toList();
    }

    private static int total(String command) {
        return all(command).stream().mapToInt(Integer::parseInt).sum();
    }

    /** All four start at the same moment, on a store that has not even a table yet. */
    private void open(String platform, URI uri) {
        advance(Duration.ZERO);
        assertThat(all("open " + url + " " + platform + " " + uri)).containsOnly("ok");
        awaitAvailable("true");
    }

    private void replace(Jvm killed, String platform, URI uri) {
        killed.close();
        JVMS.remove(killed);
        all("close");
        JVMS.add(new Jvm());
        open(platform, uri);
    }

    private void advance(Duration time) {
        clock.advance(time);
        assertThat(all("time " + clock.instant())).containsOnly("ok");
    }

    private static void awaitAvailable(String answer) {
        eventually(() -> assertThat(all("available")).containsOnly(answer));
    }

    @Test
    void theyUseAllOfOneTikTokAccountsMinuteAndNoMore() {
        SimulatedTikTok tiktok = new SimulatedTikTok(clock);
        try (LoopbackServer server = LoopbackServer.start(tiktok)) {
            open("tiktok", server.uri("/v2/post/publish/status/fetch/"));
            for (int minute = 1; minute <= 3; minute++) {
                assertThat(total("attempt POST 25")).isEqualTo(30);
                assertThat(tiktok.accepted()).isEqualTo(30L * minute);
                advance(MINUTE);
            }
            assertThat(tiktok.refused()).isZero();
        }
    }

    @Test
    void theyUseAllOfOneYouTubeProjectsDayAndNoMoreThoughOneIsKilled() {
        SimulatedYouTube youtube = new SimulatedYouTube(clock);
        try (LoopbackServer server = LoopbackServer.start(youtube)) {
            open("youtube", server.uri("/youtube/v3/commentThreads"));

            assertThat(total("attempt POST 20")).isEqualTo(80);
            replace(JVMS.get(0), "youtube", server.uri("/youtube/v3/commentThreads"));
            assertThat(total("attempt POST 50")).isEqualTo(120);

            assertThat(youtube.unitsUsed()).isEqualTo(10_000);
            assertThat(youtube.refused()).isZero();
        }
    }

    @Test
    void whenTheProbesJvmIsKilledOneOtherProbesAfterTheLease() {
        AtomicInteger received = new AtomicInteger();
        CompletableFuture<Response> reply = new CompletableFuture<>();
        Response codeFour = Response.of(403, "{\"error\":{\"code\":4}}");
        try (LoopbackServer server =
                LoopbackServer.start(clock, request -> received.incrementAndGet() == 1 ? codeFour : reply.join())) {
            open("meta", server.uri("/v21.0/me/feed"));
            assertThat(JVMS.get(0).ask("attempt GET 1").join()).isEqualTo("0");
            eventually(() -> assertThat(all("blocks")).containsOnly("1"));
            advance(Duration.ofMinutes(10));

            var _ = JVMS.get(0).ask("attempt GET 1");
            await(() -> received.get() == 2);
            replace(JVMS.get(0), "meta", server.uri("/v21.0/me/feed"));
            assertThat(total("attempt GET 10")).isZero();

            advance(Duration.ofSeconds(30));
            var attempts = JVMS.stream().map(jvm -> jvm.ask("attempt GET 1")).toList();
            await(() -> attempts.stream().filter(CompletableFuture::isDone).count() == 3 && received.get() >= 3);
            assertThat(received).hasValue(3);

            reply.complete(Response.of(200, "{}"));
            await(() -> total("attempt GET 5") == 20);
        } finally {
            reply.cancel(false);
        }
    }

    @Test
    void underLoadNoPostIsLostRepeatedOrSentIntoAKnownBlockWhateverBefallsTheStore() throws Exception {
        Clock real = Clock.systemUTC();
        SimulatedHttp platform =
                new SimulatedHttp(real).limit(40, Duration.ofSeconds(1)).signals(SimulatedHttp.Signal.RETRY_AFTER);
        AtomicInteger early = new AtomicInteger();
        Runnable progress = () -> {
            long goal = platform.accepted() + 50;
            await(() -> platform.accepted() >= goal);
        };
        try (LoopbackServer server = LoopbackServer.start(real, request -> {
            if (real.millis() < Long.parseLong(request.header("Known-Block").orElseThrow())) {
                early.incrementAndGet();
            }
            return platform.send(request);
        })) {
            open("http", server.uri("/posts"));
            IntStream.range(0, 4).forEach(i -> JVMS.get(i).ask("load jvm" + i).join());
            progress.run();
            try (var _ = backend.holdUpWrites(url)) {
                awaitAvailable("false");
                progress.run();
            }
            awaitAvailable("true");
            if (backend.hasServer()) {
                backend.kill();
                try {
                    awaitAvailable("false");
                    progress.run();
                } finally {
                    backend.restart();
                }
                awaitAvailable("true");
            }
            backend.loseData(url);
            progress.run();
            List<Integer> posted = all("finish").stream().map(Integer::valueOf).toList();

            assertThat(IntStream.range(0, 4)
                            .boxed()
                            .flatMap(i -> IntStream.range(0, posted.get(i)).mapToObj(n -> "jvm" + i + '-' + n)))
                    .hasSize((int) platform.accepted())
                    .allMatch(body -> platform.timesAccepted(body) == 1);
            assertThat(platform.refused())
                    .as("refusals, which start the blocks")
                    .isPositive();
            assertThat(early).hasValue(0);
        }
    }
}
