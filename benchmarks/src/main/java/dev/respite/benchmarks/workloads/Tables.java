package dev.respite.benchmarks.workloads;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes the results as Markdown, one row for each workload and contender. */
final class Tables {
    static final String HEADER = """
            | Workload | Contender | Refused | Of calls | Deferrals a job | Out of order | Time ÷ ideal | Also | Targets missed |
            |---|---|--:|--:|--:|--:|--:|---|---|
            """;

    private Tables() {}

    static String rows(Comparison results) {
        StringBuilder rows = new StringBuilder();
        for (Contender contender : results.contenders()) {
            List<String> cells = new ArrayList<>(List.of(rows.isEmpty() ? title(results) : "", contender.title));
            Figure.COLUMNS.forEach(figure -> cells.add(figure.format(results.mean(contender, figure))));
            cells.add(otherFigures(results, contender));
            boolean isGuard = contender == Contender.GUARD || contender == Contender.GUARD_TOLD;
            cells.add(
                    isGuard
                            ? results.missed(contender).stream()
                                    .map(Target::toString)
                                    .collect(joining("; "))
                            : "");
            rows.append("| ").append(String.join(" | ", cells)).append(" |\n");
        }
        return rows.toString();
    }

    private static String title(Comparison results) {
        Workload workload = results.workload();
        return String.format(
                        Locale.ROOT, "`%s`, %,d jobs, %,d workers", workload.name(), results.jobs(), workload.workers())
                + (workload.instances() > 1 ? ", " + workload.instances() + " instances" : "");
    }

    private static String otherFigures(Comparison results, Contender contender) {
        List<Figure> figures = new ArrayList<>(List.of(Figure.LOST, Figure.DOUBLED));
        figures.removeIf(figure -> results.mean(contender, figure) == 0);
        results.workload().targets().forEach(target -> figures.add(target.figure()));
        return figures.stream()
                .filter(figure -> !Figure.COLUMNS.contains(figure))
                .map(figure -> figure.name() + " " + figure.format(results.mean(contender, figure)))
                .collect(joining("; "));
    }
}
