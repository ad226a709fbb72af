package dev.respite.benchmarks.stores;

import dev.respite.platform.Budget;
import io.github.bucket4j.distributed.proxy.optimization.Optimization;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;

/**
 * Prints two Markdown tables: calls a second on one budget beside Bucket4j, and how soon blocks are known. An instance
 * has its own client and connections. All run in this JVM, so that one clock times both ends of a message.
 */
public final class Stores {
    private static final Budget DAILY = Budget.daily("daily", Integer.MAX_VALUE, ZoneOffset.UTC);
    private static final Budget SLIDING = Budget.sliding("sliding", Integer.MAX_VALUE, Duration.ofMinutes(1));
    private static final int SAMPLES = 500;

    private Stores() {}

    /** The argument, if there is one, is how many seconds each rate is measured for. */
    public static void main(String[] args) {
        Duration time = Duration.ofMillis(args.length == 0 ? 2_000 : Math.round(Double.parseDouble(args[0]) * 1000));
        try (Server redis = new Server.Redis();
                Server postgres = new Server.Postgres()) {
            print("| Server | Threads an instance | Respite, daily | Respite, sliding | Bucket4j | Bucket4j, batching "
                    + "| Daily over Bucket4j | Daily over batching |%n|---|--:|--:|--:|--:|--:|--:|--:|");
            for (Server server : List.of(redis, postgres)) {
                // The compiler needs longer than one warm-up with code that it has never seen.
                Throughput cold = new Throughput(server, 4, time.multipliedBy(3).dividedBy(2));
                cold.ofRespite(SLIDING);
                cold.ofRespite(DAILY);
                cold.ofBucket4j(Optimization.NONE_OPTIMIZED);
                cold.ofBucket4j(Optimizations.batching());
                rates(new Throughput(server, 4, time));
                rates(new Throughput(server, 16, time));
            }
            print(
                    "%n| Server | A block reaches another instance: median | 99th percentile | Slowest of %d "
                            + "| A new guard loads %,d blocks: median |%n|---|--:|--:|--:|--:|",
                    SAMPLES, Blocks.STORED);
            blocks(redis);
            blocks(postgres);
        }
    }

    private static void rates(Throughput throughput) {
        double daily = throughput.ofRespite(DAILY);
        double plain = throughput.ofBucket4j(Optimization.NONE_OPTIMIZED);
        double sliding = throughput.ofRespite(SLIDING);
        double batching = throughput.ofBucket4j(Optimizations.batching());
        print(
                "| %s | %d | %,.0f | %,.0f | %,.0f | %,.0f | %.1f× | %.1f× |",
                throughput.server().name,
                throughput.threads(),
                daily,
                sliding,
                plain,
                batching,
                daily / plain,
                daily / batching);
    }

    private static void blocks(Server server) {
        double[] delays = new Blocks(server).propagation(SAMPLES);
        double[] loads = new Blocks(server).load();
        print(
                "| %s | %.1f ms | %.1f ms | %.1f ms | %,.0f ms |",
                server.name,
                delays[SAMPLES / 2],
                delays[SAMPLES * 99 / 100],
                delays[SAMPLES - 1],
                loads[loads.length / 2]);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static void print(String pattern, Object... values) {
        System.out.println(String.format(Locale.ROOT, pattern, values));
    }
}
