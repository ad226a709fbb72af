package dev.respite.benchmarks.workloads;

import java.util.List;
import java.util.Locale;

/** Draws the calls refused at one size as SVG bars on a log scale, in colours that suit a light page and a dark one. */
final class Chart {
    private static final int WIDTH = 760;
    private static final int LEFT = 90;
    private static final int PLOT_WIDTH = 590;
    private static final int TOP = 66;
    private static final int BAR = 15;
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
                .flatMap(row -> row.contenders().stream().map(contender -> row.mean(contender, Figure.REFUSED)))
                .reduce(1.0, Math::max);
        return new Chart(most).draw(results);
    }

    private String draw(List<Comparison> results) {
        int bottom = TOP + results.stream().mapToInt(Chart::height).sum();
        String title = "Calls refused by the platform, "
                + Figure.REFUSED.format(results.get(0).size()) + " accounts (simulated, log scale)";
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' role='img'"
                        + " font-family='sans-serif' font-size='12' fill='%3$s'>",
                WIDTH, bottom + 26, INK);
        add("<title>%s</title>", title);
        add("<text x='%d' y='20' font-size='15' font-weight='bold'>%s</text>", LEFT, title);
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
        return row.contenders().size() * BAR + GAP;
    }

    private void legend() {
        int x = LEFT;
        for (Contender contender : Contender.values()) {
            add("<rect x='%d' y='34' width='12' height='12' fill='%s'/>", x, colour(contender));
            add("<text x='%d' y='44'>%s</text>", x + 17, contender.title);
            x += 100;
        }
    }

    private void axis(int bottom) {
        for (int decade = 0; decade <= decades; decade++) {
            double value = Math.pow(10, decade);
            add("<path d='M%.1f %dV%d' stroke='%s' opacity='0.25'/>", LEFT + length(value), TOP - 6, bottom, INK);
            add(
                    "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
                    LEFT + length(value), bottom + 16, Figure.REFUSED.format(value));
        }
    }

    private void bars(Comparison row, int top) {
        add(
                "<text x='%d' y='%d' text-anchor='end' font-size='13' font-weight='bold'>%s</text>",
                LEFT - 10, top + (height(row) - GAP) / 2 + 4, row.workload().name());
        int y = top;
        for (Contender contender : row.contenders()) {
            double refused = row.mean(contender, Figure.REFUSED);
            // A stub shows whose figure a zero is.
            double width = Math.max(3, length(refused));
            add("<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>", LEFT, y, width, BAR - 2, colour(contender));
            add("<text x='%.1f' y='%d'>%s</text>", LEFT + width + 5, y + BAR - 4, Figure.REFUSED.format(refused));
            y += BAR;
        }
    }

    private double length(double value) {
        return Math.log10(Math.max(1, value)) / decades * PLOT_WIDTH;
    }

    /** From Okabe and Ito's palette for colour-blind readers. */
    private static String colour(Contender contender) {
        return switch (contender) {
            case BACKOFF -> "#d55e00";
            case BY_HAND -> "#e69f00";
            case GUARD -> "#0072b2";
            case MAP, AWS, BUCKET4J -> "#009e73";
            case GUARD_TOLD -> "#56b4e9";
        };
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void add(String element, Object... values) {
        svg.append(String.format(Locale.ROOT, element, values)).append('\n');
    }
}
