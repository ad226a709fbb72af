package dev.respite.benchmarks.cost;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platforms;
import io.github.bucket4j.Bucket;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.retry.Retry;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Calls for accounts picked at random. Respite also reads X's three headers from each reply; the peers read none. */
@State(Scope.Thread)
public class ManyAccounts {
    @Param({"100000", "1000000"})
    public int accounts;

    private final Call tweet = Call.of("POST", Fixtures.TWEETS);
    private final Guard guard = Guard.builder(Platforms.X).build();
    private final Retry retry = Retry.ofDefaults("x");
    private final CircuitBreakerRegistry breakers = CircuitBreakerRegistry.of(Fixtures.LEAN);
    private final RateLimiterRegistry limiters = RateLimiterRegistry.of(Fixtures.AMPLE);
    private final Map<String, Bucket> buckets = new ConcurrentHashMap<>();
    private final Random random = new Random(1);
    private final Reply reply = Fixtures.xWindow(200, "{}", 899);
    private String[] ids = {};

    /** Every account is known before the clock starts, to the contender that is about to run. */
    @Setup
    public void meetEveryAccount(BenchmarkParams run) {
        ids = IntStream.range(0, accounts).mapToObj(Fixtures::account).toArray(String[]::new);
        for (String id : ids) {
            switch (run.getBenchmark().substring(run.getBenchmark().lastIndexOf('.') + 1)) {
                case "respite" -> respite(id);
                case "bucket4j" -> bucket4j(id);
                default -> resilience4j(id);
            }
        }
    }

    @Benchmark
    public Object respite() {
        return respite(pick());
    }

    private Object respite(String id) {
        return guard.attempt(tweet.account(id), () -> reply).get();
    }

    @Benchmark
    public Object resilience4j() {
        return resilience4j(pick());
    }

    private Object resilience4j(String id) {
        return Fixtures.decorate(retry, breakers.circuitBreaker(id), limiters.rateLimiter(id), () -> reply)
                .get();
    }

    @Benchmark
    public boolean bucket4j() {
        return bucket4j(pick());
    }

    private boolean bucket4j(String id) {
        return buckets.computeIfAbsent(
                        id,
                        _ -> Bucket.builder()
                                .addLimit(limit ->
                                        limit.capacity(1_000_000).refillIntervally(1_000_000, Duration.ofMinutes(15)))
                                .build())
                .tryConsume(1);
    }

    private String pick() {
        return ids[random.nextInt(ids.length)];
    }
}
