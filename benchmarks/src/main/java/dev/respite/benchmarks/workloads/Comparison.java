package dev.respite.benchmarks.workloads;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The contenders' figures for one workload at one size, as means over the seeds. All get the same jobs. */
record Comparison(Workload workload, int size, int jobs, Map<Contender, Map<Figure, Double>> means) {

    static Comparison run(Workload workload, int size, List<Integer> seeds, Collection<Contender> contenders) {
        Map<Contender, Map<Figure, Double>> means = new EnumMap<>(Contender.class);
        int allJobs = 0;
        for (int seed : seeds) {
            // Random's first numbers are much alike for neighbouring seeds.
            SplittableRandom randoms = new SplittableRandom(seed);
            Scene scene = new Scene(size, new Random(randoms.nextLong()));
            workload.setUp().accept(scene);
            List<Job> jobs = scene.queue();
            allJobs += jobs.size();
            Duration ideal = Ideal.time(jobs, scene.start, workload.workers());
            long network = randoms.nextLong();
            for (Contender contender : contenders) {
                if (contender.enters(scene)) {
                    Run run = new Simulation(workload, scene, contender, new Random(network)).run(jobs, ideal);
                    Map<Figure, Double> mean = means.computeIfAbsent(contender, absent -> new HashMap<>());
                    figures(workload)
                            .forEach(figure -> mean.merge(
                                    figure, figure.measure().applyAsDouble(run) / seeds.size(), Double::sum));
                }
            }
        }
        return new Comparison(workload, size, allJobs / seeds.size(), means);
    }

    private static Stream<Figure> figures(Workload workload) {
        return Stream.of(
                        Figure.COLUMNS.stream(),
                        Stream.of(Figure.LOST, Figure.DOUBLED),
                        workload.targets().stream().map(Target::figure))
                .flatMap(figures -> figures)
                .distinct();
    }

    Set<Contender> contenders() {
        return means.keySet();
    }

    double mean(Contender contender, Figure figure) {
        return Objects.requireNonNull(
                Objects.requireNonNull(means.get(contender)).get(figure));
    }

    /** The workload's own targets that a guard missed, and those of every workload. */
    List<Target> missed(Contender guard) {
        List<Target> targets = new ArrayList<>(workload.targets());
        targets.add(Figure.LOST.atMost(0));
        targets.add(Figure.DOUBLED.atMost(0));
        contenders().stream()
                .filter(Contender::isUntoldBaseline)
                .mapToDouble(baseline -> mean(baseline, Figure.REFUSED))
                .min()
                .ifPresent(fewest -> targets.add(Figure.REFUSED.atMost(Math.ceil(fewest / 2))));
        targets.removeIf(target -> target.isMetBy(mean(guard, target.figure())));
        return targets;
    }
}
