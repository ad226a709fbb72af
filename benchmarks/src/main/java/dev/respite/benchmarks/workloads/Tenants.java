package dev.respite.benchmarks.workloads;

import static dev.respite.benchmarks.workloads.Figure.DEFERRALS;
import static dev.respite.benchmarks.workloads.Figure.REFUSED_SHARE;
import static dev.respite.benchmarks.workloads.Figure.TIME;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.respite.benchmarks.workloads.Job.Request;
import dev.respite.benchmarks.workloads.Limit.Draw;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedBluesky;
import dev.respite.testkit.SimulatedX;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** Customers who share an app-wide limit. The size is the big one's backlog in windows. */
final class Tenants {
    private static final String BLUESKY_READ = "GET https://bsky.social/xrpc/com.atproto.repo.getRecord";
    private static final int SMALL_TENANTS = 40;
    private static final int X_CAP = 1000;
    private static final int SMALL_POSTS = 500;
    private static final Draw BARE = Limit.tokenBucket(2, 20).forTheApp().costing(1);
    private static final int BARE_WINDOW = 600;

    private static final Target PROMPT = Figure.delay("small tenants' 99th-percentile delay", Tenants::isSmall)
            .atMost(5);

    private static final Target EVEN_SHARES = new Target(
            new Figure("the later one's share of the next three windows", "%.1f%%", Tenants::laterShare), 45, 55);

    static final List<Workload> ALL = List.of(
            Workload.of(
                    "tenants-bluesky",
                    6,
                    10,
                    scene -> bigAndSmall(scene, BLUESKY_READ, bluesky(scene)),
                    PROMPT,
                    TIME.atMost(1.05),
                    DEFERRALS.atMost(2)),
            Workload.of(
                    "tenants-meta",
                    6,
                    10,
                    scene -> bigAndSmall(scene, MetaBacklogs.READ, MetaBacklogs.serve(scene, 2000)),
                    PROMPT,
                    TIME.atMost(1.15)),
            Workload.of(
                    "tenants-x-cap",
                    4,
                    5,
                    Tenants::dailyCap,
                    new Figure(
                                    "small posts on day 1",
                                    "%,.0f",
                                    run -> sent(run, Tenants::isSmall, ofDays(0), ofDays(1)))
                            .atLeast(1),
                    new Figure(
                                    "small posts left after day 3",
                                    "%,.0f",
                                    run -> 3 * SMALL_POSTS - sent(run, Tenants::isSmall, ofDays(0), ofDays(3)))
                            .atMost(0),
                    new Figure(
                                    "cap unused",
                                    "%.1f%%",
                                    run -> 100 - 100 * sent(run, job -> true, ofDays(0), ofDays(3)) / (3 * X_CAP))
                            .atMost(2)),
            Workload.of("tenants-two", 6, 10, Tenants::twoBig, EVEN_SHARES),
            Workload.of(
                    "tenants-bare",
                    6,
                    10,
                    Tenants::bigAndSmallOnABareLimit,
                    PROMPT,
                    REFUSED_SHARE.atMost(5),
                    TIME.atMost(1.15)),
            Workload.of(
                    "tenants-bare-two",
                    6,
                    10,
                    Tenants::twoBigOnABareLimit,
                    EVEN_SHARES,
                    REFUSED_SHARE.atMost(5),
                    TIME.atMost(1.15)));

    private Tenants() {}

    private static boolean isSmall(Job job) {
        return job.request().tenant().startsWith("small");
    }

    private static Limit bluesky(Scene scene) {
        scene.platform = Platforms.BLUESKY;
        scene.server = () -> Server.of(SimulatedBluesky::new);
        return PlatformMixes.blueskyAddress();
    }

    /** Forty small tenants use 5% of the limit, at random times, for as long as the backlog must last. */
    private static void bigAndSmall(Scene scene, String line, Limit limit) {
        Draw draw = limit.costing(1);
        scene.add(scene.size * limit.size, Request.of(line, 0, draw).forTenant("big"));
        addSmall(scene, line, draw, scene.size * limit.size / 20, limit.window().multipliedBy(scene.size));
    }

    private static void addSmall(Scene scene, String line, Draw draw, int jobs, Duration span) {
        for (int i = 0; i < jobs; i++) {
            int tenant = 1 + scene.random.nextInt(SMALL_TENANTS);
            Duration due = Duration.ofMillis(scene.random.nextLong(span.toMillis()));
            scene.add(due, 1, Request.of(line, tenant, draw).forTenant("small-" + tenant));
        }
    }

    /** On each of three days, 500 small posts are due a minute after the big tenant's backlog could start. */
    private static void dailyCap(Scene scene) {
        Draw[] post = {
            PlatformMixes.xAppDay(X_CAP).costing(1),
            Limit.fixed(100, ofMinutes(15)).costing(1)
        };
        scene.platform = Platforms.X;
        scene.server = () -> Server.of(clock -> new SimulatedX(clock).appDailyLimit(X_CAP));
        for (int account = 0; account < 100; account++) {
            scene.add(
                    scene.size * X_CAP / 100,
                    Request.of(PlatformMixes.X_POST, account, post).forTenant("big"));
        }
        for (int day = 0; day < 3; day++) {
            for (int tenant = 0; tenant < SMALL_POSTS / 5; tenant++) {
                Request small =
                        Request.of(PlatformMixes.X_POST, 100 + tenant, post).forTenant("small-" + tenant);
                scene.add(ofDays(day).plusMinutes(1), 5, small);
            }
        }
    }

    /** The later one comes in the middle of the second window. */
    private static void twoBig(Scene scene) {
        Draw draw = bluesky(scene).costing(1);
        int jobs = scene.size * draw.limit().size;
        scene.add(jobs, Request.of(BLUESKY_READ, 0, draw).forTenant("first"));
        scene.add(ofSeconds(450), jobs, Request.of(BLUESKY_READ, 1, draw).forTenant("later"));
    }

    /** The server takes two calls a second from the whole app, and says only 429. A window is five minutes of that. */
    private static void bigAndSmallOnABareLimit(Scene scene) {
        addBareBacklog(scene, "big", 100, Duration.ZERO);
        addSmall(scene, UnstatedLimits.POST, BARE, scene.size * BARE_WINDOW / 20, ofMinutes(5L * scene.size));
    }

    private static void twoBigOnABareLimit(Scene scene) {
        addBareBacklog(scene, "first", 100, Duration.ZERO);
        addBareBacklog(scene, "later", 200, ofSeconds(450));
    }

    private static void addBareBacklog(Scene scene, String tenant, int firstAccount, Duration dueAfter) {
        for (int account = firstAccount; account < firstAccount + 100; account++) {
            scene.add(
                    dueAfter,
                    scene.size * BARE_WINDOW / 100,
                    Request.of(UnstatedLimits.POST, account, BARE).forTenant(tenant));
        }
    }

    private static double laterShare(Run run) {
        Predicate<Job> later = job -> job.request().tenant().equals("later");
        return 100
                * sent(run, later, ofMinutes(10), ofMinutes(25))
                / sent(run, job -> true, ofMinutes(10), ofMinutes(25));
    }

    /** Accepted calls that left in a span of the run. X's day ends on a whole second, so a span starts a second early. */
    private static double sent(Run run, Predicate<Job> which, Duration from, Duration until) {
        return (double) run.done().stream()
                .filter(done -> which.test(done.job()))
                .map(done -> done.leftAfter().plusSeconds(1))
                .filter(left -> left.compareTo(from) >= 0 && left.compareTo(until) < 0)
                .count();
    }
}
