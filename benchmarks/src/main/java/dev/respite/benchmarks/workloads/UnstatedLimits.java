package dev.respite.benchmarks.workloads;

import static dev.respite.benchmarks.workloads.Figure.DEFERRALS;
import static dev.respite.benchmarks.workloads.Figure.REFUSED_SHARE;
import static dev.respite.benchmarks.workloads.Figure.TIME;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.respite.benchmarks.workloads.Job.Request;
import dev.respite.benchmarks.workloads.Limit.Draw;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Backlogs for a server that refuses with a bare 429. The size scales the limit, in percent, so that an algorithm is
 * not reported on the rates that it was tuned on.
 */
final class UnstatedLimits {
    static final String POST = "POST https://api.example.com/v1/posts";

    private static final int SHARING_ACCOUNTS = 300;

    static final List<Workload> ALL = all();

    private UnstatedLimits() {}

    private static List<Workload> all() {
        List<Workload> all = new ArrayList<>();
        for (int accounts : List.of(1, SHARING_ACCOUNTS)) {
            String name = accounts == 1 ? "bare-" : "shared-";
            all.add(bare(name + "bucket-0.1", scene -> fill(scene, accounts, 1500, bucket(scene, 0.1, 5))));
            all.add(bare(name + "bucket-2", scene -> fill(scene, accounts, 3000, bucket(scene, 2, 20))));
            all.add(bare(name + "bucket-50", scene -> fill(scene, accounts, 15_000, bucket(scene, 50, 50))));
            all.add(bare(name + "fixed", scene -> fill(scene, accounts, 3000, Limit.fixed(scene.size, ofMinutes(1)))));
            all.add(bare(
                    name + "sliding", scene -> fill(scene, accounts, 3000, Limit.sliding(scene.size, ofMinutes(1)))));
        }
        all.add(bare("bare-fixed-10s", scene -> fill(scene, 1, 6000, Limit.fixed(scene.size, ofSeconds(10)))));
        all.add(bare("bare-each", UnstatedLimits::eachAccountsOwn));
        all.add(Workload.of("stray-429", 70, 100, UnstatedLimits::stray, TIME.atMost(1.02)));
        all.add(Workload.of("stray-random", 70, 100, UnstatedLimits::atRandom, TIME.atMost(1.4)));
        return List.copyOf(all);
    }

    private static Workload bare(String name, Consumer<Scene> setUp) {
        return Workload.of(name, 70, 100, setUp, REFUSED_SHARE.atMost(5), DEFERRALS.atMost(10), TIME.atMost(1.15));
    }

    private static Limit bucket(Scene scene, double perSecond, int burst) {
        return Limit.tokenBucket(perSecond * scene.size / 100, burst);
    }

    private static void fill(Scene scene, int accounts, int jobs, Limit limit) {
        Draw draw = limit.forTheApp().costing(1);
        for (int account = 0; account < accounts; account++) {
            scene.add(jobs / accounts, Request.of(POST, account, draw));
        }
    }

    /** Ten busy accounts have a bucket each, which must not be taken for one that they share. */
    private static void eachAccountsOwn(Scene scene) {
        Draw draw = bucket(scene, 1, 10).costing(1);
        for (int account = 0; account < 10; account++) {
            scene.add(1500, Request.of(POST, account, draw));
        }
    }

    /** A route with no limit, which refuses one call in 200 whatever the pace. */
    private static void atRandom(Scene scene) {
        long seed = scene.random.nextLong();
        scene.server = () -> {
            Random random = new Random(seed);
            return (request, now) -> random.nextInt(2 * scene.size) == 0 ? SilentServer.REFUSED : SilentServer.ACCEPTED;
        };
        fill(scene, 1, 20_000, Limit.fixed(1_000_000, ofMinutes(1)));
    }

    /** About ten minutes of work for a route with no limit, which refuses one call. */
    private static void stray(Scene scene) {
        scene.server = () -> {
            AtomicInteger calls = new AtomicInteger();
            return (request, now) ->
                    calls.incrementAndGet() == 5 * scene.size ? SilentServer.REFUSED : SilentServer.ACCEPTED;
        };
        fill(scene, 1, 80_000, Limit.fixed(1_000_000, ofMinutes(1)));
    }
}
