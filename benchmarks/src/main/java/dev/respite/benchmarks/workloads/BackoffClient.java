package dev.respite.benchmarks.workloads;

import dev.respite.testkit.Response;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Stock Resilience4j with randomised exponential backoff. A job that uses up its attempts is lost. */
final class BackoffClient implements Client {
    /** About two and a half days, which outlasts every wait that a workload needs. */
    private static final int ATTEMPTS = 72;

    private final Retry retry = Retry.of(
            "backoff",
            RetryConfig.<Response>custom()
                    .maxAttempts(ATTEMPTS)
                    .intervalFunction(
                            IntervalFunction.ofExponentialRandomBackoff(Duration.ofSeconds(1), 2, Duration.ofHours(1)))
                    .retryOnResult(reply -> reply.status() >= 400)
                    .build());
    private final Map<Integer, Retry.AsyncContext<Response>> contexts = new HashMap<>();
    private final Clock clock;

    BackoffClient(Clock clock) {
        this.clock = clock;
    }

    @Override
    public CompletableFuture<Optional<Instant>> attempt(Job job, Supplier<CompletableFuture<Response>> send) {
        return send.get().thenApply(reply -> {
            long wait = contexts.computeIfAbsent(job.id(), id -> retry.asyncContext())
                    .onResult(reply);
            return wait < 0 ? Optional.empty() : Optional.of(clock.instant().plusMillis(wait));
        });
    }
}
