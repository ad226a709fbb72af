package dev.respite.benchmarks.cost;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.respite.Guard;
import dev.respite.Respite;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platforms;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.retry.Retry;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One account's call that succeeds with no limit headers. */
@State(Scope.Thread)
public class HealthyCall {
    private final Reply ok = Fixtures.reply(200, "{}");
    private final Call call = Call.of("POST", Fixtures.TWEETS).account("42");
    private final Guard guard = Guard.builder(Platforms.X).build();
    private final Guard busy = Guard.builder(Platforms.X).build();
    private final Supplier<Reply> stock = Fixtures.decorate(
            Retry.ofDefaults("x"), CircuitBreaker.ofDefaults("x"), RateLimiter.of("x", Fixtures.AMPLE), () -> ok);
    private final FailsafeExecutor<Reply> failsafe = Failsafe.with(List.of(
            RetryPolicy.<Reply>ofDefaults(),
            dev.failsafe.CircuitBreaker.<Reply>ofDefaults(),
            dev.failsafe.RateLimiter.<Reply>burstyBuilder(Integer.MAX_VALUE, Duration.ofSeconds(1))
                    .build()));
    private final Respite respite = Respite.of(Platforms.X);
    private final Supplier<Reply> parts = Fixtures.decorate(
            Retry.of("x", respite.retryConfig()),
            CircuitBreaker.of("x", respite.circuitBreakerConfig()),
            RateLimiter.of("x", Fixtures.AMPLE),
            () -> ok);

    /** Nothing is remembered by URI, so these are new to each call that is built from one. */
    private final URI[] uris = IntStream.range(0, 1 << 12)
            .mapToObj(i -> URI.create("https://api.x.com/2/tweets/" + Fixtures.account(i) + "?expansions=author_id"))
            .toArray(URI[]::new);

    private int next;

    @Setup
    public void blockOtherAccounts() {
        for (int i = 0; i < 1000; i++) {
            busy.attempt(call.account(Fixtures.account(i)), () -> Fixtures.xWindow(429, "", 0));
        }
    }

    @Benchmark
    public Object resilience4j() {
        return stock.get();
    }

    @Benchmark
    public Object failsafe() {
        return failsafe.get(() -> ok);
    }

    @Benchmark
    public Object attempt() {
        return guard.attempt(call, () -> ok);
    }

    @Benchmark
    public Object execute() {
        return guard.execute(call, () -> ok);
    }

    @Benchmark
    public CompletableFuture<Reply> executeAsync() {
        return guard.executeAsync(call, () -> CompletableFuture.completedFuture(ok));
    }

    @Benchmark
    public Object statelessParts() {
        return parts.get();
    }

    @Benchmark
    public Object newCall() {
        return guard.attempt(fresh(), () -> ok);
    }

    @Benchmark
    public Object amongBlocked() {
        return busy.attempt(call, () -> ok);
    }

    @Benchmark
    public Object newCallAmongBlocked() {
        return busy.attempt(fresh(), () -> ok);
    }

    private Call fresh() {
        return Call.of("GET", uris[next++ & (uris.length - 1)]).account("42");
    }
}
