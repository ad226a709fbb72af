package dev.respite.benchmarks.workloads;

import dev.respite.testkit.Response;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The best that a careful user writes without shared state: each refused job waits for its own refusal to end. */
final class HandWrittenClient implements Client {
    private final Clock clock;
    private final Random random;

    /** Each job's own count, as a job queue keeps it. */
    private final Map<Integer, Integer> refusals = new HashMap<>();

    HandWrittenClient(Clock clock, Random random) {
        this.clock = clock;
        this.random = random;
    }

    @Override
    public CompletableFuture<Optional<Instant>> attempt(Job job, Supplier<CompletableFuture<Response>> send) {
        return send.get()
                .thenApply(reply -> reply.status() < 400
                        ? Optional.empty()
                        : Optional.of(retryAt(new Refusal(job, reply, clock.instant()))));
    }

    /** Where refusals are charged, the first retry is exact, and each further one is spread over one more window. */
    private Instant retryAt(Refusal refusal) {
        int earlier = refusals.merge(refusal.job().id(), 1, Integer::sum) - 1;
        Duration spread = refusal.isCharged() ? refusal.count().limit().window().multipliedBy(earlier) : Duration.ZERO;
        return refusal.until()
                .map(until -> until.plus(partOf(spread)))
                .orElseGet(
                        () -> refusal.now().plus(partOf(Refusal.backoff(earlier).multipliedBy(2))));
    }

    private Duration partOf(Duration whole) {
        return whole.isZero() ? whole : Duration.ofMillis(random.nextLong(whole.toMillis()));
    }
}
