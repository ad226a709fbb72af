package dev.respite.benchmarks.workloads;

import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.GuardBuilder;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Store;
import dev.respite.testkit.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Guards with default settings, which defer each blocked job to its {@code retryAt()}. With no time to wait, {@code
 * executeAsync} decides as {@code attempt} does, and lets calls overlap on the simulation's one thread.
 */
final class GuardClient implements Client {
    private final List<Guard> guards = new ArrayList<>();
    private final Map<Integer, Call> calls = new HashMap<>();
    private final Timeline timeline;
    private final boolean namesJobs;
    private long attempts;
    private final Map<Integer, Long> wakeUps = new HashMap<>();

    GuardClient(Scene scene, int instances, Timeline timeline, boolean statesQuotas) {
        this.timeline = timeline;
        this.namesJobs = scene.namesJobs;
        Store store = Store.inMemory();
        for (int i = 0; i < instances; i++) {
            GuardBuilder builder = Guard.builder(scene.platform)
                    .store(store)
                    .clock(timeline.clock())
                    .timer(timeline::timer)
                    .maxWait(scene.maxWait);
            if (statesQuotas && scene.quotas != null) {
                scene.quotas.accept(builder);
            }
            guards.add(builder.build());
        }
    }

    @Override
    public CompletableFuture<Optional<Instant>> attempt(Job job, Supplier<CompletableFuture<Response>> send) {
        Guard guard = guards.get((int) (attempts++ % guards.size()));
        return guard.executeAsync(
                        calls.computeIfAbsent(job.id(), id -> describe(job)),
                        () -> send.get().thenApply(reply -> Reply.of(reply.status(), reply.headers(), reply.body())),
                        step -> wake(job, step))
                .handle((reply, failure) -> {
                    if (failure instanceof BlockedException blocked) {
                        return Optional.of(blocked.block().retryAt());
                    }
                    if (failure != null) {
                        throw new CompletionException(failure);
                    }
                    calls.remove(job.id());
                    return Optional.empty();
                });
    }

    @Override
    public long wakeUps() {
        return wakeUps.values().stream().max(Long::compare).orElse(0L);
    }

    private void wake(Job job, Runnable step) {
        wakeUps.merge(job.id(), 1L, Long::sum);
        timeline.after(Duration.ZERO, step);
    }

    private Call describe(Job job) {
        Job.Request request = job.request();
        Call call = Call.of(request.method(), request.uri()).account(request.account());
        call = namesJobs ? call.job("job-" + job.id()) : call;
        call = request.tenant().isEmpty() ? call : call.tenant(request.tenant());
        return request.cost() == 1 ? call : call.cost(request.cost());
    }
}
