package dev.respite.benchmarks.workloads;

import static dev.respite.benchmarks.workloads.Figure.DEFERRALS;
import static dev.respite.benchmarks.workloads.Figure.REFUSED;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.respite.benchmarks.workloads.Job.Request;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedDiscord;
import dev.respite.testkit.SimulatedHttp;
import dev.respite.testkit.SimulatedX;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Hundreds of workers that call at the same moment. The size is their number of jobs. */
final class Bursts {
    static final List<Workload> ALL = List.of(
            cold("cold-5", 5, 1),
            cold("cold-15", 15, 1),
            cold("cold-hourly", 15, 6),
            Workload.of(
                            "waiters-retry-after",
                            240,
                            300,
                            Bursts::afterRetryAfter,
                            REFUSED.atMost(60),
                            DEFERRALS.atMost(0))
                    .withWorkers(300),
            Workload.of(
                            "waiters-reported",
                            600,
                            1000,
                            Bursts::onAReportedWindow,
                            Figure.WAKE_UPS.atMost(3),
                            DEFERRALS.atMost(0))
                    .withWorkers(1000),
            Workload.of("waiters-discord", 600, 1000, Bursts::onDiscord, Figure.WAKE_UPS.atMost(3), DEFERRALS.atMost(0))
                    .withWorkers(1000));

    private Bursts() {}

    /** Into a window of which the guard knows nothing. Each burst is through well before the next. */
    private static Workload cold(String name, int callsAMinute, int bursts) {
        Limit window = Limit.fixed(callsAMinute, ofMinutes(1));
        Consumer<Scene> setUp = scene -> {
            scene.platform = Platforms.X;
            scene.server = () -> Server.of(clock -> new SimulatedX(clock).limit(window.size, window.window()));
            for (int hour = 0; hour < bursts; hour++) {
                scene.add(ofHours(hour), scene.size, Request.of(PlatformMixes.X_DELETE, 0, window.costing(1)));
            }
        };
        return Workload.of(name, 130, 200, setUp, REFUSED.atMost(0)).withWorkers(200);
    }

    /**
     * One call is told to wait five seconds, and the rest come meanwhile. After that the server takes 20 a second, and
     * tells each call beyond them to wait a second.
     */
    private static void afterRetryAfter(Scene scene) {
        Limit second = Limit.fixed(20, ofSeconds(1));
        Instant opens = scene.start.plusSeconds(5);
        scene.maxWait = ofMinutes(1);
        scene.server = () -> {
            Server open = Server.of(clock -> new SimulatedHttp(clock).limit(second.size, second.window()));
            return (request, now) -> now.isBefore(opens)
                    ? SilentServer.REFUSED.withHeader(
                            "retry-after",
                            Long.toString(
                                    Duration.between(now, opens).plusMillis(999).toSeconds()))
                    : open.answer(request, now);
        };
        Request post = Request.of(UnstatedLimits.POST, 0, second.costing(1));
        scene.add(1, post);
        scene.add(ofSeconds(4), scene.size - 1, post);
    }

    /** All come at once to one channel, of whose bucket nothing is known yet. */
    private static void onDiscord(Scene scene) {
        scene.platform = Platforms.DISCORD;
        scene.maxWait = ofHours(1);
        scene.server = () -> Server.of(SimulatedDiscord::new);
        String message = "POST https://discord.com/api/v10/channels/{id}/messages";
        scene.add(
                scene.size, Request.of(message, 0, Limit.fixed(5, ofSeconds(5)).costing(1)));
    }

    /** A bucket of five in five seconds, as Discord has for a channel, here reported in the IETF's fields. */
    private static void onAReportedWindow(Scene scene) {
        Limit window = Limit.fixed(5, ofSeconds(5));
        scene.maxWait = ofHours(1);
        scene.server = () -> Server.of(clock -> new SimulatedHttp(clock)
                .limit(window.size, window.window())
                .signals(SimulatedHttp.Signal.RATE_LIMIT, SimulatedHttp.Signal.RETRY_AFTER));
        Request post = Request.of(UnstatedLimits.POST, 0, window.costing(1));
        scene.add(1, post);
        scene.add(ofSeconds(2), scene.size - 1, post);
    }
}
