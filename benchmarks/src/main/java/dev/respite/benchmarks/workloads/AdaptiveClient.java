package dev.respite.benchmarks.workloads;

import dev.respite.testkit.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.retries.internal.ratelimiter.RateLimiterTokenBucket;
import software.amazon.awssdk.retries.internal.ratelimiter.RateLimiterTokenBucketStore;

/**
 * The AWS SDK's adaptive limiter, the library's own class, on the simulated clock. Each true limit gets one, so it is
 * told whom a limit counts but not its size. As in the SDK, a call waits for it in its worker, and a refused one backs off
 * from 1 to 20 seconds. Unlike there, no job gives up.
 */
final class AdaptiveClient implements Client {
    private static final BackoffStrategy BACKOFF =
            BackoffStrategy.exponentialDelay(Duration.ofSeconds(1), Duration.ofSeconds(20));

    private final Timeline timeline;
    private final Map<Limit.Count, RateLimiterTokenBucket> limiters = new HashMap<>();
    private final Map<Integer, Integer> refusals = new HashMap<>();
    private final Map<Integer, Long> wakeUps = new HashMap<>();

    AdaptiveClient(Timeline timeline) {
        this.timeline = timeline;
    }

    @Override
    public CompletableFuture<Optional<Instant>> attempt(Job job, Supplier<CompletableFuture<Response>> send) {
        RateLimiterTokenBucket limiter =
                limiters.computeIfAbsent(job.request().counts().get(0), count -> limiter());
        CompletableFuture<Void> permit = limiter.acquireAsync();
        wakeUps.merge(job.id(), permit.isDone() ? 0L : 1L, Long::sum);
        return permit.thenCompose(granted -> send.get()).thenApply(reply -> {
            if (reply.status() < 400) {
                limiter.updateRateAfterSuccess();
                return Optional.empty();
            }
            limiter.updateRateAfterThrottling();
            int nextAttempt = refusals.merge(job.id(), 1, Integer::sum) + 1;
            Instant now = timeline.now();
            return new Refusal(job, reply, now)
                    .until()
                    .or(() -> Optional.of(now.plus(BACKOFF.computeDelay(nextAttempt))));
        });
    }

    @Override
    public long wakeUps() {
        return wakeUps.values().stream().max(Long::compare).orElse(0L);
    }

    private RateLimiterTokenBucket limiter() {
        ScheduledThreadPoolExecutor simulated = new ScheduledThreadPoolExecutor(0) {
            @Override
            @SuppressWarnings("NullAway") // The limiter never looks at the future.
            public @Nullable ScheduledFuture<?> schedule(Runnable action, long delay, TimeUnit unit) {
                timeline.after(Duration.of(delay, unit.toChronoUnit()), action);
                return null;
            }
        };
        return RateLimiterTokenBucketStore.builder()
                .clock(() -> timeline.clock().millis() / 1000.0)
                .scheduler(simulated)
                .build()
                .tokenBucketForScope("");
    }
}
