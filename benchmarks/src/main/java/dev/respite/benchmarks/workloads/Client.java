package dev.respite.benchmarks.workloads;

import dev.respite.testkit.Response;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** How one run's workers treat a job. */
interface Client {

    /** Gives when to try the job again, or nothing if the client is finished with it. The worker is busy until then. */
    CompletableFuture<Optional<Instant>> attempt(Job job, Supplier<CompletableFuture<Response>> send);

    /** The most that the client has woken the worker of one job, which it kept waiting. */
    default long wakeUps() {
        return 0;
    }

    static CompletableFuture<Optional<Instant>> defer(Instant until) {
        return CompletableFuture.completedFuture(Optional.of(until));
    }
}
