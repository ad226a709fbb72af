package dev.respite.benchmarks.workloads;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** One number that is measured of a run. */
record Figure(String name, String pattern, ToDoubleFunction<Run> measure) {
    static final Figure REFUSED = new Figure("refused", "%,.0f", Run::refused);
    static final Figure REFUSED_SHARE = new Figure(
            "refused share",
            "%.1f%%",
            run -> 100.0 * run.refused() / (run.refused() + run.done().size()));
    static final Figure DEFERRALS = new Figure(
            "deferrals a job",
            "%,.2f",
            run -> (double) run.deferrals() / run.jobs().size());
    static final Figure OUT_OF_ORDER = new Figure(
            "out of order",
            "%.1f%%",
            run -> 100.0 * run.outOfOrder() / run.jobs().size());
    static final Figure TIME = new Figure(
            "time ÷ ideal",
            "%.3f",
            run -> (double) run.time().toMillis() / run.ideal().toMillis());
    static final Figure LOST =
            new Figure("lost", "%,.0f", run -> run.jobs().size() - run.done().size());
    static final Figure DOUBLED = new Figure("done twice", "%,.0f", Run::doubled);
    static final Figure WAKE_UPS = new Figure("most wake-ups of one job", "%,.0f", Run::wakeUps);

    /** What every table shows. */
    static final List<Figure> COLUMNS = List.of(REFUSED, REFUSED_SHARE, DEFERRALS, OUT_OF_ORDER, TIME);

    /** The 99th percentile of the time from when such a job is due until its accepted call leaves. */
    static Figure delay(String name, Predicate<Job> which) {
        return new Figure(name, "%,.1f s", run -> {
            long jobs = run.jobs().stream().filter(which).count();
            return run.done().stream()
                    .filter(done -> which.test(done.job()))
                    .mapToDouble(done -> done.delay().toMillis() / 1000.0)
                    .sorted()
                    .skip((long) Math.ceil(jobs * 0.99) - 1)
                    .findFirst()
                    .orElse(Double.POSITIVE_INFINITY);
        });
    }

    Target atMost(double most) {
        return new Target(this, 0, most);
    }

    Target atLeast(double least) {
        return new Target(this, least, Double.POSITIVE_INFINITY);
    }

    /** A count is rounded up, so that 0 means none in any seed. */
    String format(double value) {
        return String.format(Locale.ROOT, pattern, pattern.endsWith(".0f") ? Math.ceil(value) : value);
    }
}
