package dev.respite.benchmarks.workloads;

import dev.respite.benchmarks.workloads.Limit.Count;
import dev.respite.benchmarks.workloads.Limit.Draw;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The time in which a scheduler that knew every limit could finish, by arithmetic alone. It takes each limit by itself
 * and every call at the mean latency, so where limits interact no scheduler may reach it.
 */
final class Ideal {
    private Ideal() {}

    static long millis(List<Job> jobs, Instant start) {
        Map<Count, List<Integer>> costs = new HashMap<>();
        for (Job job : jobs) {
            for (Draw draw : job.draws()) {
                costs.computeIfAbsent(draw.count(job.account()), count -> new ArrayList<>())
                        .add(draw.points());
            }
        }
        Map<Limit, NavigableMap<Integer, Integer>> jobsByWindow = new HashMap<>();
        costs.forEach((count, points) ->
                pack(points, count.limit(), jobsByWindow.computeIfAbsent(count.limit(), limit -> new TreeMap<>())));

        long ideal = workMillis(jobs.size());
        for (var entry : jobsByWindow.entrySet()) {
            int left = 0;
            for (var window : entry.getValue().descendingMap().entrySet()) {
                left += window.getValue();
                Instant opens = entry.getKey().opening().apply(start, window.getKey());
                ideal = Math.max(ideal, Duration.between(start, opens).toMillis() + workMillis(left));
            }
        }
        return ideal;
    }

    /** Cheapest first, which leaves the fewest jobs for later windows. */
    private static void pack(List<Integer> points, Limit limit, Map<Integer, Integer> jobsByWindow) {
        Collections.sort(points);
        long spent = 0;
        for (int cost : points) {
            spent += cost;
            jobsByWindow.merge((int) ((spent - 1) / limit.size()), 1, Integer::sum);
        }
    }

    private static long workMillis(int jobs) {
        return Math.round(Math.ceil((double) jobs / Simulation.WORKERS) * Simulation.MEAN_ROUND_TRIP);
    }
}
