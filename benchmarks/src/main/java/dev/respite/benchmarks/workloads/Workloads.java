package dev.respite.benchmarks.workloads;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs every workload at every size and prints the tables. Given a path, it also draws the largest size there as SVG. */
public final class Workloads {
    private static final int LARGEST = 10_000;
    private static final List<Integer> SIZES = List.of(10, 100, 1_000, LARGEST);
    private static final int SEEDS = 3;

    private Workloads() {}

    public static void main(String[] args) throws IOException {
        if (args.length > 1) {
            System.err.println("Usage: Workloads [chart.svg]");
            System.exit(2);
        }
        System.err.println("Simulating; this takes about two minutes.");
        List<Comparison> results = Stream.of(Workload.values())
                .parallel()
                .flatMap(workload -> SIZES.stream().map(accounts -> Comparison.run(workload, accounts, SEEDS)))
                .toList();
        System.out.print(Tables.markdown(results));
        if (args.length == 1) {
            List<Comparison> largest =
                    results.stream().filter(row -> row.accounts() == LARGEST).toList();
            Files.writeString(Path.of(args[0]), Chart.svg(largest));
        }
    }
}
