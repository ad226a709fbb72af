package dev.respite.benchmarks.workloads;

import dev.respite.testkit.Response;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One map for all workers, from each limit to the end of its last refusal. A job that meets an entry is not sent. */
final class SharedMapClient implements Client {
    private final Clock clock;
    private final Map<Limit.Count, Instant> blockedUntil = new HashMap<>();

    /** The blocks since a call last passed, for the backoff after a bare 429. */
    private final Map<Limit.Count, Integer> blocksInARow = new HashMap<>();

    SharedMapClient(Clock clock) {
        this.clock = clock;
    }

    @Override
    public CompletableFuture<Optional<Instant>> attempt(Job job, Supplier<CompletableFuture<Response>> send) {
        Optional<Instant> blocked = job.request().counts().stream()
                .map(this::until)
                .filter(clock.instant()::isBefore)
                .max(Comparator.naturalOrder());
        if (blocked.isPresent()) {
            return Client.defer(blocked.get());
        }
        return send.get().thenApply(reply -> {
            if (reply.status() >= 400) {
                return Optional.of(block(new Refusal(job, reply, clock.instant())));
            }
            job.request().counts().forEach(blocksInARow::remove);
            return Optional.empty();
        });
    }

    private Instant block(Refusal refusal) {
        Limit.Count count = refusal.count();
        Instant until = refusal.until().orElseGet(() -> {
            boolean blockedAlready = until(count).isAfter(refusal.now());
            return blockedAlready
                    ? until(count)
                    : refusal.now().plus(Refusal.backoff(blocksInARow.merge(count, 1, Integer::sum) - 1));
        });
        return blockedUntil.merge(count, until, (one, other) -> one.isAfter(other) ? one : other);
    }

    private Instant until(Limit.Count count) {
        return blockedUntil.getOrDefault(count, Instant.MIN);
    }
}
