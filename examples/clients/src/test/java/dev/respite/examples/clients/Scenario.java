package dev.respite.examples.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.APIRequest;
import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.limit.Block;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackCertificate;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Request;
import dev.respite.testkit.SettableClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;

/** A server that plays a script and then answers with success, and a guard whose waits move a clock. */
final class Scenario implements AutoCloseable {
    static final String TOKEN = "CANARY-CANARY-CANARY";
    static final Instant START = Instant.parse("2026-03-10T15:00:00Z");

    /** The build runs some tests twice: with the JVM's default, and with the setting that the docs advise. */
    static final boolean URL_CONNECTION_RESENDS = !"false".equals(System.getProperty("sun.net.http.retryPost"));

    static {
        assertThat(System.getProperty("jdk.net.hosts.file"))
                .as("the hosts file that keeps an SDK from reaching its real platform; run these tests with Maven")
                .isNotNull()
                .satisfies(file -> assertThat(Path.of(file)).hasContent("127.0.0.1 localhost"));
        HttpsURLConnection.setDefaultSSLSocketFactory(
                LoopbackCertificate.sslContext().getSocketFactory());
    }

    final Api api;
    final SettableClock clock = SettableClock.at(START);

    /** The requests that met the script, which Slack's {@code auth.test} does not. */
    final List<Request> received = new CopyOnWriteArrayList<>();

    final Guard guard;

    private final Queue<LoopbackServer.Handler> script = new ConcurrentLinkedQueue<>();
    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    private final LoopbackServer server;

    Scenario(Api api) {
        this.api = api;
        this.server = closing(LoopbackServer.start(clock, this::answer));
        this.guard = onTheClock(Guard.builder(api.platform)).build();
    }

    GuardBuilder onTheClock(GuardBuilder builder) {
        return builder.clock(clock).timer(wait -> {
            clock.advance(wait);
            return CompletableFuture.completedFuture(null);
        });
    }

    private Answer answer(Request request) throws Exception {
        if (request.uri().getPath().endsWith("/auth.test")) {
            return api.success();
        }
        received.add(request);
        LoopbackServer.Handler next = script.poll();
        return next == null ? api.success() : next.handle(request);
    }

    void script(Answer... answers) {
        Stream.of(answers).forEach(answer -> script.add(request -> answer));
    }

    /** Closes the servers, so that no client can connect. */
    void goDown() {
        open.stream().filter(LoopbackServer.class::isInstance).forEach(server -> ((LoopbackServer) server).close());
    }

    void forgetScript() {
        script.clear();
    }

    String url(String path) {
        return server.uri(path).toString();
    }

    /** Meta's SDK with its own executors, on an HTTPS server with the same script. */
    APIContext metaContext(String token) {
        closing(() -> {
            APIRequest.changeRequestExecutor(new APIRequest.DefaultRequestExecutor());
            APIRequest.changeAsyncRequestExecutor(new APIRequest.DefaultAsyncRequestExecutor());
        });
        String base =
                closing(LoopbackServer.startHttps(clock, this::answer)).uri("").toString();
        // The last argument turns off the SDK's crash reporter.
        return new APIContext(base, base, "v24.0", token, null, null, false);
    }

    Duration waited() {
        return Duration.between(START, clock.instant());
    }

    static Optional<Block> blockIn(Throwable failure) {
        return Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                .filter(BlockedException.class::isInstance)
                .map(cause -> ((BlockedException) cause).block())
                .findFirst();
    }

    <T extends AutoCloseable> T closing(T resource) {
        open.push(resource);
        return resource;
    }

    @Override
    public void close() {
        for (AutoCloseable resource : open) {
            try {
                resource.close();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }
    }
}
