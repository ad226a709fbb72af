package dev.respite.benchmarks.workloads;

import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Response;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * A guard that defers each blocked job to its {@code retryAt()}. With no time to wait, {@code executeAsync} decides as
 * {@code attempt} does, and lets calls overlap on the simulation's one thread.
 */
final class GuardClient implements Client {
    private final Guard guard;
    private final Map<Integer, Call> calls = new HashMap<>();

    GuardClient(Workload workload, Clock clock, Map<String, Integer> quotas) {
        GuardBuilder builder =
                Guard.builder(Platforms.named(workload.name())).clock(clock).maxWait(Duration.ZERO);
        quotas.forEach(builder::budget);
        guard = builder.build();
    }

    @Override
    public CompletableFuture<Optional<Instant>> attempt(Job job, Supplier<CompletableFuture<Response>> send) {
        Call call = calls.computeIfAbsent(
                job.id(), id -> Call.of(job.method(), job.uri()).account(job.account()));
        return guard.executeAsync(
                        call,
                        () -> send.get().thenApply(reply -> Reply.of(reply.status(), reply.headers(), reply.body())))
                .handle((reply, failure) -> {
                    if (failure instanceof BlockedException blocked) {
                        return Optional.of(blocked.block().retryAt());
                    }
                    if (failure != null) {
                        throw new CompletionException(failure);
                    }
                    return Optional.empty();
                });
    }
}
