package dev.respite.benchmarks.workloads;

import dev.respite.testkit.Response;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Bucket4j, told every true limit. A job reserves a slot in each of its limits and is deferred to that slot: first in the
 * account's, longest window first, and then in the app's. A job that is refused all the same waits as the reply says, and
 * reserves again in the last of them.
 */
final class Bucket4jClient implements Client {
    /** A shorter window is paced evenly, since a margin for the network would cost too much of it. */
    private static final Duration SHORTEST_BURST_WINDOW = Duration.ofSeconds(30);

    /** With fewer calls in a window, the network upsets an even pace at nearly every edge. */
    private static final int FEWEST_TO_PACE = 20;

    private static final Comparator<Limit.Draw> ORDER = Comparator.comparing((Limit.Draw draw) -> draw.limit().appWide)
            .thenComparing(draw -> draw.limit().window(), Comparator.reverseOrder());

    private final Clock clock;
    private final Map<Limit.Count, Bucket> buckets = new HashMap<>();

    /** For each deferred job, the limits in which it has no slot yet. */
    private final Map<Integer, Queue<Limit.Draw>> unreserved = new HashMap<>();

    Bucket4jClient(Clock clock) {
        this.clock = clock;
    }

    @Override
    public CompletableFuture<Optional<Instant>> attempt(Job job, Supplier<CompletableFuture<Response>> send) {
        List<Limit.Draw> all = job.request().draws().stream().sorted(ORDER).toList();
        Queue<Limit.Draw> draws = unreserved.computeIfAbsent(job.id(), id -> new ArrayDeque<>(all));
        while (!draws.isEmpty()) {
            Limit.Draw draw = draws.remove();
            long nanos = buckets.computeIfAbsent(draw.count(job.request().account()), count -> bucket(count.limit()))
                    .consumeIgnoringRateLimits(draw.points());
            if (nanos > 0) {
                return Client.defer(clock.instant().plusNanos(nanos));
            }
        }
        return send.get().thenApply(reply -> {
            if (reply.status() < 400) {
                unreserved.remove(job.id());
                return Optional.empty();
            }
            draws.add(all.getLast());
            return new Refusal(job, reply, clock.instant()).until().or(() -> Optional.of(clock.instant()));
        });
    }

    private Bucket bucket(Limit limit) {
        TimeMeter simulated = new TimeMeter() {
            @Override
            public long currentTimeNanos() {
                return clock.millis() * 1_000_000;
            }

            @Override
            public boolean isWallClockBased() {
                return true;
            }
        };
        return Bucket.builder()
                .withCustomTimePrecision(simulated)
                .addLimit(bandwidth(limit))
                .build();
    }

    /** Calls do not arrive as evenly as they leave, so each shape keeps a margin. */
    private Bandwidth bandwidth(Limit limit) {
        Duration window = limit.window();
        if (limit.shape instanceof Limit.Daily day) {
            Instant midnight = Limit.midnight(clock.instant(), 1, day.zone());
            return Bandwidth.builder()
                    .capacity(limit.size)
                    .refillIntervallyAligned(limit.size, window, midnight)
                    .build();
        }
        boolean isShort = window.compareTo(SHORTEST_BURST_WINDOW) < 0;
        boolean refilled = limit.shape instanceof Limit.Refilled;
        if (refilled || (isShort && limit.size >= FEWEST_TO_PACE)) {
            return Bandwidth.builder()
                    .capacity(refilled ? Math.max(1, limit.size / 2) : 1)
                    .refillGreedy(limit.size, window.plus(window.dividedBy(100)))
                    .build();
        }
        // In a sliding window no burst may be quicker than the one before it, which takes a wider margin.
        Duration margin = Duration.ofSeconds(1)
                .plus(
                        limit.shape instanceof Limit.Sliding
                                ? window.dividedBy(200).plusMillis(limit.size)
                                : Duration.ZERO);
        return Bandwidth.builder()
                .capacity(limit.size)
                .refillIntervally(limit.size, window.plus(margin))
                .build();
    }
}
