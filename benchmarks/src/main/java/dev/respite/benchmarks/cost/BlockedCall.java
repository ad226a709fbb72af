package dev.respite.benchmarks.cost;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platforms;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A call that is turned away. */
@State(Scope.Thread)
public class BlockedCall {
    private final Reply refusal = Fixtures.xWindow(429, "", 0);
    private final Call call = Call.of("POST", Fixtures.TWEETS).account("42");
    private final Guard guard = Guard.builder(Platforms.X).build();
    private final CircuitBreaker breaker = CircuitBreaker.of("x", Fixtures.LEAN);
    private final Supplier<Reply> stock = breaker.decorateSupplier(() -> refusal);

    @Setup
    public void block() {
        guard.attempt(call, () -> refusal);
        breaker.transitionToOpenState();
    }

    @Benchmark
    public Object respite() {
        return guard.attempt(call, () -> refusal);
    }

    @Benchmark
    public Object resilience4j() {
        try {
            return stock.get();
        } catch (CallNotPermittedException e) {
            return e;
        }
    }
}
