package dev.respite.benchmarks.workloads;

import dev.respite.testkit.Response;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** How one run's workers treat a job. No client holds a worker while it waits. */
interface Client {

    /** Sends the job at most once. Gives when to try it again, or nothing if the client is finished with it. */
    CompletableFuture<Optional<Instant>> attempt(Job job, Supplier<CompletableFuture<Response>> send);
}
