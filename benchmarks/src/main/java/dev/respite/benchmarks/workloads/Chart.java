package dev.respite.benchmarks.workloads;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws the calls refused as SVG bars on a log scale, in colours that suit a light page and a dark one. */
final class Chart {
    /** A bar's label and its colour, from Okabe and Ito's palette for colour-blind readers. */
    private record Series(Contender contender, String label, String colour) {}

    private static final List<Series> SERIES = List.of(
            new Series(Contender.MAP, "Hand-written map of blocks", "#e69f00"),
            new Series(Contender.BUCKET4J, "Bucket4j, told every limit", "#009e73"),
            new Series(Contender.GUARD, "Respite, told nothing", "#0072b2"),
            new Series(Contender.GUARD_TOLD, "Respite, told the quota", "#56b4e9"));

    private static final Map<String, String> TITLES = Map.of(
            "mix-x", "X",
            "mix-meta", "Meta",
            "mix-linkedin", "LinkedIn",
            "mix-tiktok", "TikTok",
            "mix-youtube", "YouTube",
            "mix-bluesky", "Bluesky");

    private static final int WIDTH = 760;
    private static final int LEFT = 80;
    private static final int PLOT_WIDTH = 450;
    private static final int DEFERRALS_END = 660;
    private static final int TIME_END = 750;
    private static final int TOP = 84;
    private static final int BAR = 16;
    private static final int GAP = 14;
    private static final String INK = "#768390";

    private final StringBuilder svg = new StringBuilder();
    private final int decades;

    private Chart(double most) {
        decades = Math.max(1, (int) Math.ceil(Math.log10(most)));
    }

    /** The results must all be for one number of accounts. */
    static String svg(List<Comparison> results) {
        double most = results.stream()
                .flatMap(row -> series(row).stream().map(series -> row.mean(series.contender, Figure.REFUSED)))
                .reduce(1.0, Math::max);
        return new Chart(most).draw(results);
    }

    private static List<Series> series(Comparison row) {
        return SERIES.stream()
                .filter(series -> row.contenders().contains(series.contender))
                .toList();
    }

    private String draw(List<Comparison> results) {
        int bottom = TOP + results.stream().mapToInt(Chart::height).sum() - GAP / 2;
        String title = "Calls refused by the platform, "
                + Figure.REFUSED.format(results.get(0).size()) + " accounts: fewer is better (simulated, log scale)";
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' role='img'"
                        + " font-family='sans-serif' font-size='12' fill='%3$s'>",
                WIDTH, bottom + 26, INK);
        add("<title>%s</title>", title);
        add("<text x='10' y='20' font-size='14' font-weight='bold'>%s</text>", title);
        legend();
        axis(bottom);
        int y = TOP;
        for (Comparison row : results) {
            bars(row, y);
            y += height(row);
        }
        add("</svg>");
        return svg.toString();
    }

    private static int height(Comparison row) {
        return series(row).size() * BAR + GAP;
    }

    private void legend() {
        int x = 10;
        for (Series series : SERIES) {
            add("<rect x='%d' y='34' width='12' height='12' fill='%s'/>", x, series.colour);
            add("<text x='%d' y='44'>%s</text>", x + 17, series.label);
            x += 192;
        }
        endingAt(DEFERRALS_END, TOP - 10, "Deferrals a job");
        endingAt(TIME_END, TOP - 10, "Time ÷ ideal");
    }

    private void axis(int bottom) {
        add("<path d='M%d %dh%d' stroke='%s'/>", LEFT, bottom - 2, PLOT_WIDTH, INK);
        for (int decade = 0; decade <= decades; decade++) {
            double value = Math.pow(10, decade);
            add("<path d='M%.1f %dv5' stroke='%s'/>", LEFT + length(value), bottom - 2, INK);
            add(
                    "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
                    LEFT + length(value), bottom + 16, Figure.REFUSED.format(value));
        }
    }

    private void bars(Comparison row, int top) {
        String name = row.workload().name();
        add(
                "<text x='%d' y='%d' text-anchor='end' font-size='13' font-weight='bold'>%s</text>",
                LEFT - 10, top + (height(row) - GAP) / 2 + 4, TITLES.getOrDefault(name, name));
        int y = top;
        for (Series series : series(row)) {
            double refused = row.mean(series.contender, Figure.REFUSED);
            // A stub shows whose figure a zero is.
            double width = Math.max(4, length(refused));
            int baseline = y + BAR - 5;
            add("<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>", LEFT, y, width, BAR - 2, series.colour);
            add("<text x='%.1f' y='%d'>%s</text>", LEFT + width + 5, baseline, Figure.REFUSED.format(refused));
            endingAt(DEFERRALS_END, baseline, Figure.DEFERRALS.format(row.mean(series.contender, Figure.DEFERRALS)));
            endingAt(TIME_END, baseline, Figure.TIME.format(row.mean(series.contender, Figure.TIME)));
            y += BAR;
        }
    }

    private void endingAt(int x, int y, String text) {
        add("<text x='%d' y='%d' text-anchor='end'>%s</text>", x, y, text);
    }

    private double length(double value) {
        return Math.log10(Math.max(1, value)) / decades * PLOT_WIDTH;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void add(String element, Object... values) {
        svg.append(String.format(Locale.ROOT, element, values)).append('\n');
    }
}
