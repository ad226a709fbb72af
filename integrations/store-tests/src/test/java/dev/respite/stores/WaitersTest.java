package dev.respite.stores;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.GuardListener;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedDiscord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Callers that wait on several instances for one Discord channel, which takes five calls in five seconds. The store is
 * real and the time is not: the clock moves to the next timer once the store has answered all that was asked of it.
 */
@ParameterizedClass
@EnumSource(
        value = Backend.class,
        names = {"MEMORY", "REDIS"})
class WaitersTest extends OnStore {
    private static final Call MESSAGE = call("POST", "https://discord.com/api/v10/channels/1/messages");

    /** Long enough for an instance to read the store several times while the first calls fly. */
    private static final Duration REPLY_TIME = ofMillis(900);

    private final SimulatedDiscord discord = new SimulatedDiscord(clock);
    private final NavigableMap<Instant, CompletableFuture<Boolean>> timers = new ConcurrentSkipListMap<>();
    private final Queue<Runnable> ready = new ConcurrentLinkedQueue<>();
    private final Map<Integer, Integer> wakeUps = new HashMap<>();

    /** When each caller was sent, or given its block. */
    private final Map<Integer, Instant> waitedUntil = new HashMap<>();

    private List<Guard> guards;

    /** The caller whose step is running, which is always on the test's thread. */
    private int running;

    @ParameterizedTest
    @CsvSource({"600, 3600, 600", "1000, 10, 10"})
    void noneWakesMoreThanThreeTimesOrWaitsBeyondMaxWait(int callers, int maxWaitSeconds, int sent) {
        startTwoInstances(Duration.ofSeconds(maxWaitSeconds));
        List<CompletableFuture<Reply>> calls = new ArrayList<>();
        for (int caller = 0; caller < callers; caller++) {
            calls.add(post(caller, guards.get(caller % 2)));
        }

        runUntilDone(calls);

        assertThat(discord.accepted()).isEqualTo(sent);
        assertThat(discord.refused()).isZero();
        assertThat(Collections.max(wakeUps.values())).isLessThanOrEqualTo(3);
        assertThat(Collections.max(waitedUntil.values())).isBeforeOrEqualTo(START.plusSeconds(maxWaitSeconds));
    }

    @Test
    void aReplyToOneInstanceLetsACallerOnAnotherGo() {
        startTwoInstances(MINUTE);
        CompletableFuture<Reply> slow = new CompletableFuture<>();
        for (int i = 0; i < 4; i++) {
            var _ = guards.get(0).executeAsync(MESSAGE, () -> slow, ready::add);
        }
        settle();
        var _ = after(ofMillis(500)).thenRun(() -> slow.complete(OK));

        runUntilDone(List.of(post(0, guards.get(1))));

        assertThat(wakeUps).containsExactly(Map.entry(0, 1));
        // Guards on one store in memory share their state, but not their queues.
        assertThat(waitedUntil.get(0)).isEqualTo(START.plusMillis(backend == Backend.MEMORY ? 1000 : 600));
    }

    private void startTwoInstances(Duration maxWait) {
        GuardListener counter = new GuardListener() {
            @Override
            public void onWaited(Duration time) {
                wakeUps.merge(running, 1, Integer::sum);
            }
        };
        guards = Stream.generate(() -> instance(Platforms.DISCORD)
                        .maxWait(maxWait)
                        .timer(this::after)
                        .listener(counter)
                        .build())
                .limit(2)
                .toList();
    }

    private CompletableFuture<Reply> post(int caller, Guard guard) {
        CompletableFuture<Reply> call = guard.executeAsync(
                MESSAGE,
                () -> {
                    waitedUntil.put(caller, clock.instant());
                    Reply reply = send(discord, MESSAGE);
                    return after(REPLY_TIME).thenApply(_ -> reply);
                },
                step -> ready.add(() -> {
                    running = caller;
                    step.run();
                }));
        return call.whenComplete((_, _) -> waitedUntil.putIfAbsent(caller, clock.instant()));
    }

    private CompletableFuture<Boolean> after(Duration wait) {
        return timers.computeIfAbsent(clock.instant().plus(wait), _ -> new CompletableFuture<>());
    }

    private void runUntilDone(List<CompletableFuture<Reply>> calls) {
        for (settle(); !calls.stream().allMatch(CompletableFuture::isDone); settle()) {
            var next = timers.pollFirstEntry();
            clock.set(next.getKey());
            next.getValue().complete(true);
        }
    }

    /** Runs callers until none is left to run. An instance answers in order, so a question shows that it has caught up. */
    private void settle() {
        do {
            for (Runnable step = ready.poll(); step != null; step = ready.poll()) {
                step.run();
            }
            guards.forEach(guard -> guard.budgets(MESSAGE));
        } while (!ready.isEmpty());
    }
}
