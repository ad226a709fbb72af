package dev.respite;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Platform;
import dev.respite.testkit.Response;
import dev.respite.testkit.SettableClock;
import dev.respite.testkit.SimulatedPlatform;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A guard on a settable clock, on which waiting moves the clock, and the replies that tests feed it. */
public abstract class Scenario {
    protected static final Instant START = Instant.parse("2026-12-10T15:00:00Z");
    protected static final Reply OK = reply(200, "{}");
    protected static final Call TWEET =
            Call.of("POST", "https://api.x.com/2/tweets").account("a");
    protected static final Call FEED =
            Call.of("GET", "https://graph.facebook.com/v21.0/1001/feed").account("a");
    protected static final Call ITEMS =
            Call.of("POST", "https://api.example.com/items").account("a");

    protected final SettableClock clock = SettableClock.at(START);
    protected final List<Duration> waits = new ArrayList<>();

    protected GuardBuilder guard(Platform platform) {
        return Guard.builder(platform).clock(clock).timer(wait -> {
            waits.add(wait);
            clock.advance(wait);
            return completedFuture(true);
        });
    }

    /** Each header is one "name: value" line. */
    public static Reply reply(int status, String body, String... headers) {
        Map<String, List<String>> fields = new LinkedHashMap<>();
        for (String header : headers) {
            String[] parts = header.split(":", 2);
            fields.computeIfAbsent(parts[0], name -> new ArrayList<>()).add(parts[1]);
        }
        return Reply.of(status, fields, body.replace('\'', '"'));
    }

    protected static Reply retryAfter(long seconds) {
        return reply(429, "", "Retry-After: " + seconds);
    }

    protected static Reply metaError(int code, String... headers) {
        return reply(400, "{'error':{'code':" + code + "}}", headers);
    }

    protected Reply xWindow(int status, int limit, int remaining, long resetAfterStart) {
        return reply(
                status,
                "{}",
                "x-rate-limit-limit: " + limit,
                "x-rate-limit-remaining: " + remaining,
                "x-rate-limit-reset: " + (START.getEpochSecond() + resetAfterStart));
    }

    protected static Reply send(SimulatedPlatform platform, Call call) {
        Response response = platform.send(call.method(), call.uri(), call.account());
        return Reply.of(response.status(), response.headers(), response.body());
    }

    protected static Block refuse(Guard guard, Call call, Reply reply) {
        return guard.attempt(call, () -> reply).getLeft();
    }

    protected static boolean goes(Guard guard, Call call) {
        return guard.attempt(call, () -> OK).isRight();
    }

    protected static int countAdmitted(Guard guard, Call call, int offered) {
        int admitted = 0;
        for (int i = 0; i < offered; i++) {
            admitted += goes(guard, call) ? 1 : 0;
        }
        return admitted;
    }

    /** Starts a call that stays in flight until the returned future is completed. */
    protected static CompletableFuture<Reply> inFlight(Guard guard, Call call) {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        if (guard.executeAsync(call.oneShot(), () -> reply).isDone()) {
            throw new AssertionError("The call was held back: " + guard.check(call));
        }
        return reply;
    }

    /** Waits for something that another thread brings about. */
    protected static void eventually(BooleanSupplier condition) {
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("It did not happen within 30 seconds");
            }
            LockSupport.parkNanos(1_000_000);
        }
    }

    /** Gives the call's route so many replies with no limit in them that any number of its calls may fly at once. */
    protected static void warmUp(Guard guard, Call call) {
        countAdmitted(guard, call, 32);
    }

    protected Duration waitOf(Block block) {
        return Duration.between(clock.instant(), block.until());
    }

    protected void advance(long seconds) {
        clock.advance(Duration.ofSeconds(seconds));
    }

    /** Answers with each reply or exception in turn, and counts the calls. */
    protected static final class Script implements Guard.Send<Reply, Exception> {
        private final Deque<Object> outcomes;
        int calls;

        Script(Object... outcomes) {
            this.outcomes = new ArrayDeque<>(List.of(outcomes));
        }

        @Override
        public Reply send() throws Exception {
            calls++;
            Object next = outcomes.size() > 1 ? outcomes.remove() : outcomes.element();
            if (next instanceof Exception failure) {
                throw failure;
            }
            return (Reply) next;
        }
    }
}
