package dev.respite.benchmarks.workloads;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every contender's runs of one workload at one size. Counts are means over the seeds; time ratios are the worst. */
record Comparison(Workload workload, int accounts, List<Trial> trials) {

    /** One seed's backlog, which every contender gets. */
    record Trial(int jobs, long idealMillis, Map<Contender, Run> runs) {

        static Trial run(Workload workload, int accounts, int seed) {
            // Random's first numbers are much alike for neighbouring seeds.
            SplittableRandom seeds = new SplittableRandom(seed);
            Backlog backlog = new Backlog(accounts, new Random(seeds.nextLong()));
            workload.fill(backlog);
            List<Job> jobs = backlog.shuffled();
            long network = seeds.nextLong();
            Map<Contender, Run> runs = new EnumMap<>(Contender.class);
            for (Contender contender : Contender.values()) {
                if (contender.enters(workload, accounts)) {
                    runs.put(contender, new Simulation(workload, backlog, contender, new Random(network)).run(jobs));
                }
            }
            return new Trial(jobs.size(), Ideal.millis(jobs, backlog.start), runs);
        }

        Run of(Contender contender) {
            return Objects.requireNonNull(runs.get(contender));
        }

        /** A baseline that lost jobs never finished. */
        double bestBaselineMillis() {
            return baselines()
                    .map(this::of)
                    .filter(run -> run.lost() == 0)
                    .mapToDouble(Run::millis)
                    .min()
                    .orElse(Double.POSITIVE_INFINITY);
        }
    }

    static Comparison run(Workload workload, int accounts, int seeds) {
        List<Trial> trials = IntStream.rangeClosed(1, seeds)
                .parallel()
                .mapToObj(seed -> Trial.run(workload, accounts, seed))
                .toList();
        return new Comparison(workload, accounts, trials);
    }

    static Stream<Contender> baselines() {
        return Stream.of(Contender.values()).filter(Contender::isBaseline);
    }

    List<Contender> guards() {
        return Stream.of(Contender.values())
                .filter(contender -> !contender.isBaseline() && contender.enters(workload, accounts))
                .toList();
    }

    double mean(ToDoubleFunction<Trial> figure) {
        return trials.stream().mapToDouble(figure).average().orElseThrow();
    }

    double mean(Contender contender, ToLongFunction<Run> figure) {
        return mean(trial -> (double) figure.applyAsLong(trial.of(contender)));
    }

    double timeOverIdeal(Contender contender) {
        return worst(trial -> (double) trial.of(contender).millis() / trial.idealMillis);
    }

    double timeOverBaseline(Contender contender) {
        return worst(trial -> trial.of(contender).millis() / trial.bestBaselineMillis());
    }

    private double worst(ToDoubleFunction<Trial> ratio) {
        return trials.stream().mapToDouble(ratio).max().orElseThrow();
    }

    List<Target> missed(Contender contender) {
        List<Target> missed = new ArrayList<>(List.of(Target.values()));
        missed.removeIf(target -> target.isMet(this, contender));
        return missed;
    }
}
