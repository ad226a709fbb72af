package dev.respite.benchmarks.stores;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.proxy.optimization.Optimization;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Calls a second of four instances on one budget that never runs out. The guarded lambda returns at once, so a rate is
 * that of the library and its server alone.
 *
 * @param threads how many call in each instance
 * @param time how long a rate is measured, after a warm-up of half as long
 */
record Throughput(Server server, int threads, Duration time) {
    private static final int INSTANCES = 4;
    private static final Call CALL =
            Call.of("GET", "https://api.example.com/items").account("42");
    private static final Reply OK = Reply.of(200, Map.of(), "");

    double ofRespite(Budget budget) {
        String app = UUID.randomUUID().toString();
        List<Guard> guards = Stream.generate(() -> Guard.builder(Platforms.HTTP)
                        .name(app)
                        .store(server.store())
                        .budget(budget)
                        .build())
                .limit(INSTANCES)
                .toList();
        return rate(guards.stream()
                .<BooleanSupplier>map(
                        guard -> () -> guard.attempt(CALL, () -> OK).isRight())
                .toList());
    }

    double ofBucket4j(Optimization optimization) {
        long id = ThreadLocalRandom.current().nextLong();
        BucketConfiguration limit = BucketConfiguration.builder()
                .addLimit(each ->
                        each.capacity(Integer.MAX_VALUE).refillIntervally(Integer.MAX_VALUE, Duration.ofDays(1)))
                .build();
        return rate(Stream.<Bucket>generate(() -> server.bucket4j(threads)
                        .builder()
                        .withOptimization(optimization)
                        .build(id, () -> limit))
                .limit(INSTANCES)
                .<BooleanSupplier>map(bucket -> () -> bucket.tryConsume(1))
                .toList());
    }

    private double rate(List<BooleanSupplier> instances) {
        // A guard lets few calls fly at once until some replies have shown that the route reports no limit.
        IntStream.range(0, 50).forEach(i -> instances.forEach(Throughput::call));
        callFor(instances, time.dividedBy(2));
        long began = System.nanoTime();
        double rate = callFor(instances, time) * 1e9 / (System.nanoTime() - began);
        server.disconnectAll();
        return rate;
    }

    private long callFor(List<BooleanSupplier> instances, Duration length) {
        long end = System.nanoTime() + length.toNanos();
        List<CompletableFuture<Long>> callers = instances.stream()
                .flatMap(instance -> Collections.nCopies(threads, instance).stream())
                .map(instance ->
                        CompletableFuture.supplyAsync(() -> callUntil(instance, end), task -> new Thread(task).start()))
                .toList();
        return callers.stream().mapToLong(CompletableFuture::join).sum();
    }

    private static long callUntil(BooleanSupplier instance, long end) {
        long calls = 0;
        for (; System.nanoTime() - end < 0; calls++) {
            call(instance);
        }
        return calls;
    }

    private static void call(BooleanSupplier instance) {
        if (!instance.getAsBoolean()) {
            throw new IllegalStateException("A call was held back");
        }
    }
}
