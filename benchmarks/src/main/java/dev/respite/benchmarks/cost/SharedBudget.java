package dev.respite.benchmarks.cost;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platforms;
import io.github.bucket4j.Bucket;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.retry.Retry;
import java.time.Duration;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

/** Two threads that draw on one app-wide budget. */
@State(Scope.Benchmark)
@Threads(2)
public class SharedBudget {
    private static final long AMPLE = 1L << 40;

    private final Reply ok = Fixtures.reply(200, "{}");
    private final Call call =
            Call.of("GET", "https://www.googleapis.com/youtube/v3/videos").account("42");
    private final Guard guard =
            Guard.builder(Platforms.YOUTUBE).budget("units", AMPLE).build();
    private final Supplier<Reply> stock = Fixtures.decorate(
            Retry.ofDefaults("y"), CircuitBreaker.ofDefaults("y"), RateLimiter.of("y", Fixtures.AMPLE), () -> ok);
    private final Bucket bucket = Bucket.builder()
            .addLimit(limit -> limit.capacity(AMPLE).refillIntervally(AMPLE, Duration.ofDays(1)))
            .build();

    @Benchmark
    public Object respite() {
        return guard.attempt(call, () -> ok).get();
    }

    @Benchmark
    public Object resilience4j() {
        return stock.get();
    }

    @Benchmark
    public boolean bucket4j() {
        return bucket.tryConsume(1);
    }
}
