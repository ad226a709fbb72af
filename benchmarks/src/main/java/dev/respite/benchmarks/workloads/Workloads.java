package dev.respite.benchmarks.workloads;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs the chosen workloads in simulated time and prints their table. */
public final class Workloads {
    static final List<Workload> ALL = Stream.of(
                    PlatformMixes.ALL,
                    Backlogs.ALL,
                    MetaBacklogs.ALL,
                    Bursts.ALL,
                    UnstatedLimits.ALL,
                    Tenants.ALL,
                    FloodedChats.ALL)
            .flatMap(List::stream)
            .toList();

    private Workloads() {}

    public static void main(String[] args) throws IOException {
        Options options;
        List<Workload> chosen;
        try {
            options = new Options(args);
            chosen = options.choose(ALL);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        System.out.print(Tables.HEADER);
        List<Comparison> results = new ArrayList<>();
        for (Workload workload : chosen) {
            Comparison result = options.run(workload);
            System.out.print(Tables.rows(result));
            results.add(result);
        }
        if (options.chart != null) {
            Files.writeString(options.chart, Chart.svg(results));
        }
    }
}
