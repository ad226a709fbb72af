package dev.respite.benchmarks.workloads;

import static dev.respite.benchmarks.workloads.Figure.DEFERRALS;
import static dev.respite.benchmarks.workloads.Figure.REFUSED_SHARE;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.respite.benchmarks.workloads.Job.Request;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedMeta;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Backlogs behind Meta's app limit, which replies give only as a percentage. The size is the quota for an hour. */
final class MetaBacklogs {
    static final String READ = "GET https://graph.facebook.com/v23.0/search";

    static final List<Workload> ALL = List.of(
            Workload.of("meta-long", 260, 200, scene -> backlog(scene, 100), DEFERRALS.atMost(3)),
            fiveHours("meta-fresh", scene -> backlog(scene, 5)),
            fiveHours("meta-instances", scene -> backlog(scene, 5)).withInstances(8),
            fiveHours("meta-stale-5", scene -> stale(scene, ofSeconds(5))),
            fiveHours("meta-stale-60", scene -> stale(scene, ofSeconds(60))),
            fiveHours("meta-outsider", MetaBacklogs::besideAnOutsider),
            Workload.of("meta-burst", 900, 600, MetaBacklogs::burst, REFUSED_SHARE.atMost(1))
                    .withWorkers(3000));

    private MetaBacklogs() {}

    private static Workload fiveHours(String name, Consumer<Scene> setUp) {
        return Workload.of(name, 2400, 4000, setUp, DEFERRALS.atMost(3));
    }

    /** Sets the scene's server, and gives its limit. */
    static Limit serve(Scene scene, int callsAnHour) {
        scene.platform = Platforms.META;
        scene.server = () -> meta(callsAnHour);
        return hourly(callsAnHour);
    }

    private static Server meta(int callsAnHour) {
        return Server.of(clock -> new SimulatedMeta(clock).appLimit(callsAnHour, ofHours(1)));
    }

    private static Limit hourly(int calls) {
        return Limit.sliding(calls, ofHours(1)).forTheApp();
    }

    private static void backlog(Scene scene, int hours) {
        fill(scene, hours, serve(scene, scene.size));
    }

    /** The last hour is half full, so that the ideal does not hang on a window's very last place. */
    private static void fill(Scene scene, int hours, Limit limit) {
        scene.add(hours * limit.size + limit.size / 2, Request.of(READ, 0, limit.costing(1)));
    }

    private static void stale(Scene scene, Duration lag) {
        backlog(scene, 5);
        scene.server = () -> new StaleUsage(meta(scene.size), hourly(scene.size), lag);
    }

    private static void besideAnOutsider(Scene scene) {
        fill(scene, 5, serve(scene, Outsider.leaves(scene.size)));
        scene.server = () -> Outsider.steady(meta(scene.size), scene.size, ofHours(1), scene.start);
    }

    /** One call has been answered when 3,000 come at once. */
    private static void burst(Scene scene) {
        Request read = Request.of(READ, 0, serve(scene, scene.size).costing(1));
        scene.add(1, read);
        scene.add(ofSeconds(5), 3000, read);
    }
}
