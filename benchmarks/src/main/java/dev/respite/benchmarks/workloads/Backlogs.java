package dev.respite.benchmarks.workloads;

import static dev.respite.benchmarks.workloads.Figure.DEFERRALS;
import static dev.respite.benchmarks.workloads.Figure.OUT_OF_ORDER;
import static dev.respite.benchmarks.workloads.Figure.TIME;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.time.ZoneOffset.UTC;

import dev.respite.benchmarks.workloads.Job.Request;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedLinkedIn;
import dev.respite.testkit.SimulatedTikTok;
import dev.respite.testkit.SimulatedX;
import java.util.List;
import java.util.function.Consumer;

/** One account's backlog behind a limit that is reported, documented or stated. The size is its length in windows. */
final class Backlogs {
    static final List<Workload> ALL = List.of(
            inTurns("reported", Backlogs::reported),
            inTurns("sliding", Backlogs::sliding),
            inTurns("daily", Backlogs::daily),
            Workload.of("backlog-outsider", 30, 100, Backlogs::besideAnOutsider),
            Workload.of("backlog-unnamed", 50, 200, Backlogs::unnamed, OUT_OF_ORDER.atMost(0))
                    .withWorkers(1),
            Workload.of(
                    "backlog-costly",
                    200,
                    1440,
                    Backlogs::costly,
                    Figure.delay("the costly call's delay", job -> job.request().cost() > 1)
                            .atMost(60)));

    private Backlogs() {}

    private static Workload inTurns(String limit, Consumer<Scene> setUp) {
        return Workload.of(
                "backlog-" + limit, 30, 100, setUp, DEFERRALS.atMost(1.1), OUT_OF_ORDER.atMost(1), TIME.atMost(1.02));
    }

    private static void reported(Scene scene) {
        scene.platform = Platforms.X;
        scene.server = () -> Server.of(SimulatedX::new);
        fill(scene, PlatformMixes.X_DELETE, Limit.fixed(50, ofMinutes(15)));
    }

    private static void besideAnOutsider(Scene scene) {
        scene.platform = Platforms.X;
        scene.server = () -> Outsider.racing(Server.of(SimulatedX::new));
        fill(scene, PlatformMixes.X_DELETE, Limit.fixed(Outsider.leaves(50), ofMinutes(15)));
    }

    private static void sliding(Scene scene) {
        scene.platform = Platforms.TIKTOK;
        scene.server = () -> Server.of(SimulatedTikTok::new);
        fill(scene, PlatformMixes.TIKTOK_POLL, Limit.sliding(30, ofMinutes(1)));
    }

    private static void daily(Scene scene) {
        Limit member = Limit.daily(50, UTC);
        scene.platform = Platforms.LINKEDIN;
        scene.server = () -> Server.of(clock -> new SimulatedLinkedIn(clock).memberDailyLimit(member.size));
        scene.quotas = guard -> guard.budget("member-day", member.size);
        fill(scene, PlatformMixes.LINKEDIN_READ, member);
    }

    private static void fill(Scene scene, String line, Limit limit) {
        scene.add(scene.size * limit.size, Request.of(line, 0, limit.costing(1)));
    }

    /** For each of many accounts, five posts spend the window and five with no job id wait behind them. */
    private static void unnamed(Scene scene) {
        Limit window = Limit.fixed(5, ofMinutes(15));
        scene.platform = Platforms.X;
        scene.namesJobs = false;
        scene.server = () -> Server.of(clock -> new SimulatedX(clock).limit(window.size, window.window()));
        scene.addForAccounts(1, 10, 10, PlatformMixes.X_POST, window.costing(1));
    }

    /** Calls of cost 1 keep three quarters of a sliding minute spent, which never leaves room for one of cost 5. */
    private static void costly(Scene scene) {
        Limit minute = Limit.sliding(16, ofMinutes(1));
        scene.quotas = guard -> guard.budget(Budget.sliding("points", minute.size, minute.window()));
        Request cheap = Request.of(UnstatedLimits.POST, 0, minute.costing(1));
        for (int i = 0; i < 12 * scene.size; i++) {
            scene.add(ofSeconds(5L * i), 1, cheap);
        }
        scene.add(
                ofSeconds(121),
                1,
                Request.of(UnstatedLimits.POST, 0, minute.costing(5)).costing(5));
    }
}
