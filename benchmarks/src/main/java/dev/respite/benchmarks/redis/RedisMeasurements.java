package dev.respite.benchmarks.redis;

import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.GuardListener;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.redis.RedisStore;
import dev.respite.testkit.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Measures the Redis store against a {@code redis-server} of its own on loopback, and prints a Markdown table.
 *
 * <p>An instance is a store with its own client and connections. All run in this JVM, so that one clock times both ends
 * of a message. The guarded lambda returns at once, so a rate is that of the guard and Redis alone.
 */
public final class RedisMeasurements {
    private static final int SAMPLES = 2_000;
    private static final int THREADS = 4;
    private static final int BLOCKS = 100_000;
    private static final int LOADS = 5;
    private static final Duration RUN = Duration.ofSeconds(4);

    /** In calls, since the compiler goes by calls and a busy machine makes few in a fixed time. */
    private static final long WARM_UP = 100_000;

    private static final Call CALL =
            Call.of("GET", "https://api.example.com/items").account("42");
    private static final Reply OK = Reply.of(200, Map.of(), "");

    private final RedisServer redis;
    private final List<RedisStore> stores = new ArrayList<>();

    private RedisMeasurements(RedisServer redis) {
        this.redis = redis;
    }

    public static void main(String[] args) {
        try (RedisServer redis = RedisServer.start()) {
            System.out.println("| Measurement | Result |\n|---|---|");
            RedisMeasurements measure = new RedisMeasurements(redis);
            measure.row("A block reaches another instance", measure::propagation);
            for (Budget budget : List.of(
                    Budget.daily("daily", Integer.MAX_VALUE, ZoneOffset.UTC),
                    Budget.sliding("sliding", Integer.MAX_VALUE, Duration.ofSeconds(1)))) {
                String calls = "Calls a second on one " + budget + " budget, ";
                measure.row(calls + "1 instance of " + THREADS + " threads", () -> measure.rate(budget, 1));
                measure.row(calls + "4 instances of " + THREADS + " threads each", () -> measure.rate(budget, 4));
            }
            measure.row(format("A new guard loads %,d blocks", BLOCKS), measure::load);
        }
    }

    private void row(String name, Supplier<String> measurement) {
        String result = measurement.get();
        require(stores.stream().allMatch(RedisStore::isAvailable), "Redis became unavailable");
        closeStores();
        redis.cli("FLUSHALL");
        System.out.println("| " + name + " | " + result + " |");
    }

    /** The timeout is long so that a slow reply is measured, and not replaced by a local answer. */
    private GuardBuilder instance() {
        RedisStore store =
                RedisStore.builder(redis.url()).timeout(Duration.ofMinutes(1)).build();
        stores.add(store);
        return Guard.builder(Platforms.HTTP).store(store);
    }

    private void closeStores() {
        stores.forEach(RedisStore::close);
        stores.clear();
    }

    /** From the start of {@code hold} on one instance to the listener of another, one block at a time. */
    private String propagation() {
        Semaphore arrived = new Semaphore(0);
        Guard sender = instance().build();
        instance()
                .listener(new GuardListener() {
                    @Override
                    public void onBlockStarted(Block block) {
                        arrived.release();
                    }
                })
                .build();
        double[] millis = new double[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) {
            long began = System.nanoTime();
            hold(sender, i);
            arrived.acquireUninterruptibly();
            millis[i] = millisSince(began);
        }
        double first = millis[0];
        Arrays.sort(millis);
        return format(
                "median %.2f ms, 99th percentile %.2f ms, slowest of %,d %.1f ms; the first, in a cold JVM, %.1f ms",
                millis[SAMPLES / 2], millis[SAMPLES * 99 / 100], SAMPLES, millis[SAMPLES - 1], first);
    }

    private String rate(Budget budget, int instances) {
        List<Guard> guards = Stream.generate(() -> instance().budget(budget).build())
                .limit(instances)
                .toList();
        long made = 0;
        while (made < WARM_UP) {
            made += calls(guards, Duration.ofSeconds(1));
        }
        long began = System.nanoTime();
        long calls = calls(guards, RUN);
        return format("%,.0f", calls * 1000 / millisSince(began));
    }

    private static long calls(List<Guard> guards, Duration time) {
        long end = System.nanoTime() + time.toNanos();
        List<CompletableFuture<Long>> callers = guards.stream()
                .flatMap(guard -> Collections.nCopies(THREADS, guard).stream())
                .map(guard ->
                        CompletableFuture.supplyAsync(() -> callUntil(guard, end), task -> new Thread(task).start()))
                .toList();
        return callers.stream().mapToLong(CompletableFuture::join).sum();
    }

    private static long callUntil(Guard guard, long end) {
        long calls = 0;
        for (; System.nanoTime() - end < 0; calls++) {
            require(guard.attempt(CALL, () -> OK).isRight(), "A call was held back");
        }
        return calls;
    }

    /** The time of {@code build()}, on a store that is connected. */
    private String load() {
        Guard writer = instance().build();
        IntStream.range(0, BLOCKS).forEach(account -> hold(writer, account));
        closeStores();
        double[] millis = new double[LOADS];
        for (int i = 0; i < LOADS; i++) {
            GuardBuilder builder = instance();
            long began = System.nanoTime();
            Guard guard = builder.build();
            millis[i] = millisSince(began);
            require(guard.blocks().size() == BLOCKS, "Some blocks were not loaded");
            closeStores();
        }
        Arrays.sort(millis);
        return format("median of %d loads %,.0f ms, slowest %,.0f ms", LOADS, millis[LOADS / 2], millis[LOADS - 1]);
    }

    private static void hold(Guard guard, int account) {
        guard.hold(Scope.account("account-" + account), Instant.now().plusSeconds(3600));
    }

    private static double millisSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e6;
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException(otherwise);
        }
    }
}
