package dev.respite.benchmarks.cost;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the JMH benchmarks and prints each one's time beside its peer's. Arguments: a name pattern, and the forks. */
public final class Overhead {
    private static final Set<String> PEERS = Set.of("resilience4j", "jackson");

    private Overhead() {}

    public static void main(String[] arguments) throws RunnerException {
        var options = new OptionsBuilder()
                .include(arguments.length > 0 ? arguments[0] : ".*")
                .forks(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 2)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                // On two slow cores the compiler is still at work on a counted call after six seconds.
                .warmupIterations(10)
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(5)
                .measurementTime(TimeValue.seconds(1))
                .jvmArgs("-Xms3g", "-Xmx3g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch")
                .shouldFailOnError(true)
                .build();
        var runs = new Runner(options, OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT)).run();
        Map<String, Double> peers = new HashMap<>();
        runs.stream()
                .filter(run -> PEERS.contains(method(run)))
                .forEach(run -> peers.put(path(run), run.getPrimaryResult().getScore()));

        System.out.println("| Path | Contender | ns a call | Against the peer |\n|---|---|--:|--:|");
        runs.stream().sorted(Comparator.comparing(Overhead::path)).forEach(run -> {
            Result<?> time = run.getPrimaryResult();
            Double peer = peers.get(path(run));
            String ratio = peer == null ? "not run" : String.format(Locale.ROOT, "%.2f×", time.getScore() / peer);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %,.0f ± %,.0f | %s |%n",
                    path(run),
                    method(run),
                    time.getScore(),
                    time.getScoreError(),
                    ratio);
        });
    }

    private static String path(RunResult run) {
        String[] name = run.getParams().getBenchmark().split("\\.", -1);
        return name[name.length - 2]
                + run.getParams().getParamsKeys().stream()
                        .map(key -> " " + run.getParams().getParam(key))
                        .collect(Collectors.joining());
    }

    private static String method(RunResult run) {
        String name = run.getParams().getBenchmark();
        return name.substring(name.lastIndexOf('.') + 1);
    }
}
