package dev.respite.benchmarks.workloads;

import static java.time.ZoneOffset.UTC;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

import dev.respite.testkit.Response;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A refusal as a careful user reads it, with the platform's docs open and nothing of Respite. */
record Refusal(Job job, Response reply, Instant now) {
    static final ZoneId PACIFIC = ZoneId.of("America/Los_Angeles");

    private static final Pattern ESTIMATE = Pattern.compile("\"estimated_time_to_regain_access\":([1-9]\\d*)");

    /** The limit that refused, and whether for the account or the app. */
    Limit.Count count() {
        return job.request().counts().stream()
                .filter(count -> count.limit().refusedIn.test(reply))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No limit of the workload explains " + reply));
    }

    /** The time that the platform states, or else the end of its documented window. Nothing for a bare 429. */
    Optional<Instant> until() {
        return switch (job.request().uri().getHost()) {
            case "api.x.com" ->
                epochSecond(count().limit().appWide ? "x-app-limit-24hour-reset" : "x-rate-limit-reset");
            case "graph.facebook.com" -> Optional.of(now.plus(metaWait()));
            case "api.linkedin.com" -> Optional.of(Limit.midnight(date(), 1, UTC));
            case "open.tiktokapis.com" -> Optional.of(now.plus(count().limit().window()));
            case "www.googleapis.com" -> Optional.of(Limit.midnight(date(), 1, PACIFIC));
            // The server rounds its reset down.
            case "bsky.social" -> epochSecond("ratelimit-reset").map(reset -> reset.plusSeconds(1));
            default -> reply.header("retry-after").map(seconds -> now.plusSeconds(Long.parseLong(seconds)));
        };
    }

    /** Whether jobs that always came back together would keep each other out, since refused calls are charged too. */
    boolean isCharged() {
        String host = job.request().uri().getHost();
        return host.equals("graph.facebook.com") || (host.equals("bsky.social") && count().limit().appWide);
    }

    /** For a bare 429: a second, doubling with each earlier refusal to about a minute. */
    static Duration backoff(int earlier) {
        return Duration.ofSeconds(1L << Math.min(earlier, 6));
    }

    private Duration metaWait() {
        Matcher minutes =
                ESTIMATE.matcher(reply.header("x-business-use-case-usage").orElse(""));
        return minutes.find() ? Duration.ofMinutes(Long.parseLong(minutes.group(1))) : Duration.ofHours(1);
    }

    private Optional<Instant> epochSecond(String header) {
        return reply.header(header).map(Long::parseLong).map(Instant::ofEpochSecond);
    }

    /** The server's own time, so that a refusal in flight over midnight does not cost a day. */
    private Instant date() {
        return RFC_1123_DATE_TIME.parse(reply.header("date").orElseThrow(), Instant::from);
    }
}
