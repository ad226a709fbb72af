package dev.respite.benchmarks.workloads;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Writes the results as Markdown, one row for each workload and size. */
final class Tables {
    private Tables() {}

    static String markdown(List<Comparison> results) {
        return String.join("\n", refusals(results), times(results), targets());
    }

    private static String refusals(List<Comparison> results) {
        List<String> lines = new ArrayList<>(List.of(
                "Calls refused: the total, and in brackets those beyond the first of each block.",
                "",
                "| Platform | Accounts | Jobs | Backoff | By hand | Guard | Guard's repeats already in flight"
                        + " | Guard, by a known budget |",
                "|---|--:|--:|--:|--:|--:|--:|--:|"));
        for (Comparison row : results) {
            lines.add(row(
                    row,
                    count(row.mean(Comparison.Trial::jobs)),
                    refused(row, Contender.BACKOFF),
                    refused(row, Contender.BY_HAND),
                    guards(row, Tables::refused),
                    guards(row, (same, guard) -> count(row.mean(guard, Run::inFlight))),
                    guards(row, (same, guard) -> count(row.mean(guard, Run::foreseeable)))));
        }
        lines.add("\nAfter a slash comes the guard with its quota stated.\n");
        return String.join("\n", lines);
    }

    private static String times(List<Comparison> results) {
        List<String> lines = new ArrayList<>(List.of(
                "Time to finish, as a multiple of the ideal.",
                "",
                "| Platform | Accounts | Ideal | Backoff | By hand | Guard | Guard ÷ better baseline"
                        + " | Guard's deferrals a job | Targets missed |",
                "|---|--:|--:|--:|--:|--:|--:|--:|---|"));
        for (Comparison row : results) {
            double jobs = row.mean(Comparison.Trial::jobs);
            lines.add(row(
                    row,
                    format("%.1f h", row.mean(trial -> trial.idealMillis() / 3_600_000.0)),
                    time(row, Contender.BACKOFF),
                    time(row, Contender.BY_HAND),
                    guards(row, Tables::time),
                    guards(row, (same, guard) -> format("%.3f", row.timeOverBaseline(guard))),
                    guards(row, (same, guard) -> format("%.1f", row.mean(guard, Run::deferrals) / jobs)),
                    guards(row, Tables::missed)));
        }
        lines.add("\nA contender that lost or repeated any job shows that in place of its time.\n");
        return String.join("\n", lines);
    }

    private static String targets() {
        return Stream.of(Target.values())
                .map(target -> "- `" + name(target) + "`: " + target.meaning + ".\n")
                .collect(joining("", "The targets:\n\n", ""));
    }

    private static String row(Comparison row, String... cells) {
        return "| " + row.workload().title + " | " + count(row.accounts()) + " | " + String.join(" | ", cells) + " |";
    }

    private static String guards(Comparison row, BiFunction<Comparison, Contender, String> cell) {
        return row.guards().stream().map(guard -> cell.apply(row, guard)).collect(joining(" / "));
    }

    private static String refused(Comparison row, Contender contender) {
        return count(row.mean(contender, Run::refused)) + " (" + count(row.mean(contender, Run::repeated)) + ")";
    }

    private static String time(Comparison row, Contender contender) {
        return Target.ONCE.isMet(row, contender)
                ? format("%.3f", row.timeOverIdeal(contender))
                : count(row.mean(contender, Run::lost)) + " lost, " + count(row.mean(contender, Run::doubled))
                        + " twice";
    }

    private static String missed(Comparison row, Contender guard) {
        List<Target> missed = row.missed(guard);
        return missed.isEmpty() ? "none" : missed.stream().map(Tables::name).collect(joining(", "));
    }

    private static String name(Target target) {
        return target.name().toLowerCase(Locale.ROOT);
    }

    /** Rounded up, so that 0 means none in any seed. */
    static String count(double mean) {
        return format("%,.0f", Math.ceil(mean));
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
