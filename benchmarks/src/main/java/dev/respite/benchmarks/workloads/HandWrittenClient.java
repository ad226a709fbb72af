package dev.respite.benchmarks.workloads;

import static java.time.ZoneOffset.UTC;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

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
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The best that a careful user writes without shared state: each refused job is deferred to the time that the platform
 * states, or else by the whole length of the limit's window. It never gives up, and uses nothing of Respite.
 */
final class HandWrittenClient implements Client {
    private static final Pattern ESTIMATE = Pattern.compile("\"estimated_time_to_regain_access\":([1-9]\\d*)");
    private static final Duration HOUR = Duration.ofHours(1);

    private final Workload workload;
    private final Clock clock;
    private final Random random;

    /** Each job's own count, as a job queue keeps it. */
    private final Map<Integer, Integer> refusals = new HashMap<>();

    HandWrittenClient(Workload workload, Clock clock, Random random) {
        this.workload = workload;
        this.clock = clock;
        this.random = random;
    }

    @Override
    public CompletableFuture<Optional<Instant>> attempt(Job job, Supplier<CompletableFuture<Response>> send) {
        return send.get()
                .thenApply(reply -> reply.status() < 400 ? Optional.empty() : Optional.of(retryAt(job, reply)));
    }

    private Instant retryAt(Job job, Response refusal) {
        return switch (workload) {
            case X -> {
                boolean capped =
                        Workload.header("x-app-limit-24hour-remaining", "0").test(refusal);
                yield epochSecond(refusal, capped ? "x-app-limit-24hour-reset" : "x-rate-limit-reset");
            }
            case META -> clock.instant().plus(metaWait(refusal)).plus(spread(job, HOUR));
            case LINKEDIN -> Limit.midnight(date(refusal), 1, UTC);
            case TIKTOK -> clock.instant().plus(refusal.status() == 429 ? Duration.ofMinutes(1) : Duration.ofDays(1));
            case YOUTUBE -> Limit.midnight(date(refusal), 1, Workload.PACIFIC);
            case BLUESKY -> {
                // The server rounds its reset down.
                Instant reset = epochSecond(refusal, "ratelimit-reset").plusSeconds(1);
                boolean shared =
                        Workload.header("ratelimit-policy", "3000;w=300").test(refusal);
                yield shared ? reset.plus(spread(job, Duration.ofMinutes(5))) : reset;
            }
        };
    }

    private static Duration metaWait(Response refusal) {
        Matcher minutes =
                ESTIMATE.matcher(refusal.header("x-business-use-case-usage").orElse(""));
        return minutes.find() ? Duration.ofMinutes(Long.parseLong(minutes.group(1))) : HOUR;
    }

    /**
     * Meta and Bluesky charge for refused calls, so jobs that always came back together would keep each other out. The
     * first retry is exact, and each further one is spread over one more window.
     */
    private Duration spread(Job job, Duration window) {
        int earlier = refusals.merge(job.id(), 1, Integer::sum) - 1;
        return Duration.ofMillis(earlier == 0 ? 0 : random.nextLong(earlier * window.toMillis()));
    }

    private static Instant epochSecond(Response reply, String header) {
        return Instant.ofEpochSecond(Long.parseLong(reply.header(header).orElseThrow()));
    }

    /** The server's own time, so that a refusal in flight over midnight does not cost a day. */
    private static Instant date(Response reply) {
        return RFC_1123_DATE_TIME.parse(reply.header("date").orElseThrow(), Instant::from);
    }
}
