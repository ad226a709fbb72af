package dev.respite.okhttp;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.SettableClock;
import java.io.IOException;
import java.net.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.junit.jupiter.api.AfterEach;

/** A server that plays a script and then answers 200, and guards whose waits move a clock. */
abstract class Scenario {
    static final Instant START = Instant.parse("2026-03-10T15:00:00Z");

    final SettableClock clock = SettableClock.at(START);
    final List<dev.respite.testkit.Request> received = new CopyOnWriteArrayList<>();
    private final Queue<Answer> script = new ConcurrentLinkedQueue<>();
    final LoopbackServer server = LoopbackServer.start(clock, request -> {
        received.add(request);
        Answer next = script.poll();
        return next == null ? answer(200, "ok") : next;
    });
    final OkHttpClient bare = new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).build();
    final Guard guard = guard(Platforms.HTTP).build();
    final OkHttpClient client = GuardedOkHttp.wrap(guard, bare);

    @AfterEach
    void stop() {
        server.close();
        bare.dispatcher().executorService().shutdown();
        bare.connectionPool().evictAll();
    }

    final GuardBuilder guard(Platform platform) {
        return Guard.builder(platform).clock(clock).timer(wait -> {
            clock.advance(wait);
            return CompletableFuture.completedFuture(null);
        });
    }

    final void script(Answer... answers) {
        script.addAll(List.of(answers));
    }

    static dev.respite.testkit.Response answer(int status, String body) {
        return dev.respite.testkit.Response.of(status, body);
    }

    static Answer tooMany(int seconds) {
        return answer(429, "slow down").withHeader("Retry-After", Integer.toString(seconds));
    }

    static Answer redirect(int status) {
        return answer(status, "").withHeader("Location", "/moved");
    }

    final Request.Builder get() {
        return new Request.Builder().url(server.uri("/posts").toString());
    }

    final Request.Builder post() {
        return get().post(RequestBody.create("hello", null));
    }

    static int status(OkHttpClient client, Request.Builder request) throws IOException {
        try (Response response = client.newCall(request.build()).execute()) {
            response.body().bytes();
            return response.code();
        }
    }

    static CompletableFuture<Response> enqueue(Call call) {
        CompletableFuture<Response> result = new CompletableFuture<>();
        call.enqueue(new Callback() {
            @Override
            public void onResponse(Call call, Response response) {
                result.complete(response);
            }

            @Override
            public void onFailure(Call call, IOException failure) {
                result.completeExceptionally(failure);
            }
        });
        return result;
    }

    static Response await(CompletableFuture<Response> result) throws Exception {
        try {
            return result.get(20, SECONDS);
        } catch (ExecutionException e) {
            throw (IOException) e.getCause();
        }
    }
}
