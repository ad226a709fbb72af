package dev.respite.sdks;

import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.http.Call;
import dev.respite.platform.Platform;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Response;
import dev.respite.testkit.SettableClock;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;

/** A server that plays a script and then answers 200, and guards whose waits move a clock. */
abstract class Scenario {
    static final Instant START = Instant.parse("2026-03-10T15:00:00Z");

    final SettableClock clock = SettableClock.at(START);
    private final Queue<Answer> script = new ConcurrentLinkedQueue<>();
    final LoopbackServer server = LoopbackServer.start(clock, request -> {
        Answer next = script.poll();
        return next == null ? json(200, "{\"id\":1}") : next;
    });
    final Call call = Call.of("POST", server.uri("/123/feed")).account("42");

    @AfterEach
    void stop() {
        server.close();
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

    static Response json(int status, String body) {
        return Response.of(status, body).withHeader("Content-Type", "application/json; charset=UTF-8");
    }

    static Response tooMany(int seconds) {
        return json(429, "{}").withHeader("Retry-After", Integer.toString(seconds));
    }

    static Response seeOther() {
        return Response.of(303, "").withHeader("Location", "/moved");
    }
}
