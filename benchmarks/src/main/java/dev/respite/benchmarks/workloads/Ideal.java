package dev.respite.benchmarks.workloads;

import dev.respite.benchmarks.workloads.Limit.Count;
import dev.respite.benchmarks.workloads.Limit.Draw;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The time in which a scheduler that knew every limit could finish, by arithmetic alone. It takes each limit by itself
 * and every call at the mean latency, so where limits interact no scheduler may reach it.
 */
final class Ideal {
    private Ideal() {}

    static Duration time(List<Job> jobs, Instant start, int workers) {
        Map<Count, List<Integer>> costs = new HashMap<>();
        for (Job job : jobs) {
            for (Draw draw : job.request().draws()) {
                costs.computeIfAbsent(draw.count(job.request().account()), count -> new ArrayList<>())
                        .add(draw.points());
            }
        }
        Map<Limit, List<Duration>> allowedAfter = new HashMap<>();
        costs.forEach((count, points) -> {
            // Cheapest first, which leaves the fewest jobs for later windows.
            Collections.sort(points);
            long spent = 0;
            for (int cost : points) {
                spent += cost;
                allowedAfter
                        .computeIfAbsent(count.limit(), limit -> new ArrayList<>())
                        .add(Duration.between(start, count.limit().allows(spent, start)));
            }
        });
        List<Duration> dueAfter = jobs.stream().map(Job::dueAfter).toList();
        return Stream.concat(Stream.of(dueAfter), allowedAfter.values().stream())
                .map(earliest -> finish(earliest, workers))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** When the workers are through with jobs that cannot leave before these times. */
    private static Duration finish(List<Duration> earliest, int workers) {
        long finish = 0;
        int left = earliest.size();
        for (Duration each : earliest.stream().sorted().toList()) {
            double rounds = Math.ceil((double) left-- / workers);
            finish = Math.max(finish, each.toMillis() + Math.round(rounds * Simulation.MEAN_ROUND_TRIP_MILLIS));
        }
        return Duration.ofMillis(finish);
    }
}
