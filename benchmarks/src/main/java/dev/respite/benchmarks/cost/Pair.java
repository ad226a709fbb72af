package dev.respite.benchmarks.cost;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * A bare call and a guarded one. The two take turns in random order, so that drift in the machine, the collector and the
 * connection falls on both alike. Means are compared: a large body takes one of two times, by which cores the client's
 * threads land on, and a median jumps between them.
 */
record Pair(Callable<?> bare, Callable<?> guarded) {
    static final String HEADER =
            "| Client | Platform | Body | Bare, µs | Guarded, µs | Ratio |\n|---|---|--:|--:|--:|--:|";

    private static final int ROUNDS = 10;

    /** HotSpot optimises a method only after thousands of calls, and later still while its compiler has a queue. */
    private static final int WARM_UP_CALLS = 20_000;

    /** A call that takes longer than this many microseconds spends them in loops, which are optimised far sooner. */
    private static final int LONG_CALL = 5_000;

    private static final Duration WARM_UP_STEP = Duration.ofSeconds(3);
    private static final int MOST_WARM_UP_STEPS = 40;

    /** Half a second holds only a few of the slowest calls, and one collection among those would decide the round. */
    private static final int FEWEST_CALLS = 40;

    /** Student's t for a 95% interval from ten rounds. */
    private static final double T_95 = 2.262;

    static <C> Pair of(C bare, C guarded, Function<C, Callable<?>> call) {
        return new Pair(call.apply(bare), call.apply(guarded));
    }

    /** Measures both, and prints their row of the table. */
    void print(String row, Duration each) {
        Random order = new Random(1);
        warmUp(order);
        List<Means> rounds =
                Stream.generate(() -> means(order, each)).limit(ROUNDS).toList();
        double ratio = average(rounds, Means::ratio);
        double variance = average(rounds, round -> Math.pow(round.ratio() - ratio, 2)) / (ROUNDS - 1);
        System.out.printf(
                Locale.ROOT,
                "| %s | %,.1f | %,.1f | %.2f ± %.2f |%n",
                row,
                average(rounds, Means::bare),
                average(rounds, Means::guarded),
                ratio,
                T_95 * Math.sqrt(variance));
    }

    /** Runs both until the compiler is all but idle, so that neither is timed in code that it is about to replace. */
    private void warmUp(Random order) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long calls = 0;
        for (int step = 0; step < MOST_WARM_UP_STEPS; step++) {
            long compiledFor = compiler.getTotalCompilationTime();
            Means means = means(order, WARM_UP_STEP);
            calls += means.calls;
            boolean idle = compiler.getTotalCompilationTime() - compiledFor < WARM_UP_STEP.toMillis() / 20;
            if (idle && (calls >= WARM_UP_CALLS || means.bare > LONG_CALL)) {
                return;
            }
        }
    }

    /** One round's times, in microseconds, and how many calls each side made. */
    private record Means(double bare, double guarded, long calls) {
        double ratio() {
            return guarded / bare;
        }
    }

    private static double average(List<Means> rounds, ToDoubleFunction<Means> figure) {
        return rounds.stream().mapToDouble(figure).average().orElseThrow();
    }

    private Means means(Random order, Duration length) {
        LongSummaryStatistics bare = new LongSummaryStatistics();
        LongSummaryStatistics guarded = new LongSummaryStatistics();
        for (long end = System.nanoTime() + length.toNanos();
                System.nanoTime() < end || bare.getCount() < FEWEST_CALLS; ) {
            boolean bareFirst = order.nextBoolean();
            for (boolean isBare : new boolean[] {bareFirst, !bareFirst}) {
                (isBare ? bare : guarded).accept(time(isBare ? this.bare : this.guarded));
            }
        }
        return new Means(bare.getAverage() / 1e3, guarded.getAverage() / 1e3, bare.getCount());
    }

    private static long time(Callable<?> call) {
        long start = System.nanoTime();
        try {
            call.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return System.nanoTime() - start;
    }
}
