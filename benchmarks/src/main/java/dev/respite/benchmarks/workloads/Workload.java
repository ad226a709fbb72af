package dev.respite.benchmarks.workloads;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A server, the jobs for it, and what a guard aims for there.
 *
 * @param name what the command line calls it
 * @param tuningSize the {@link Scene#size} to develop an algorithm on
 * @param reportSize the one to publish
 * @param instances how many guards share the work and one store
 */
record Workload(
        String name,
        int tuningSize,
        int reportSize,
        int workers,
        int instances,
        Consumer<Scene> setUp,
        List<Target> targets) {

    static Workload of(String name, int tuningSize, int reportSize, Consumer<Scene> setUp, Target... targets) {
        return new Workload(name, tuningSize, reportSize, 32, 1, setUp, List.of()).aiming(targets);
    }

    Workload aiming(Target... more) {
        List<Target> all = new ArrayList<>(targets);
        all.addAll(List.of(more));
        return new Workload(name, tuningSize, reportSize, workers, instances, setUp, List.copyOf(all));
    }

    Workload withWorkers(int count) {
        return new Workload(name, tuningSize, reportSize, count, instances, setUp, targets);
    }

    Workload changing(Consumer<Scene> change) {
        return new Workload(name, tuningSize, reportSize, workers, instances, setUp.andThen(change), targets);
    }

    Workload withInstances(int count) {
        return new Workload(name, tuningSize, reportSize, workers, count, setUp, targets);
    }
}
