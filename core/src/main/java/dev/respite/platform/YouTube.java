package dev.respite.platform;

import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofMinutes;

import dev.respite.http.Times;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The YouTube Data API. A daily cap and a throttle can share a status and a reason, so the quota's unit is read first,
 * then the message, then the reason. Source: developers.google.com/youtube/v3/determine_quota_cost.
 */
final class YouTube {
    private static final ZoneId PACIFIC = ZoneId.of("America/Los_Angeles");

    private static final Field REASON = Field.json("error.errors.reason");
    private static final Field DOMAIN = Field.json("error.errors.domain");
    private static final Field MESSAGE = Field.json("error.message");
    private static final Field UNIT = Field.json("error.details.metadata.quota_unit");
    private static final Field LIMIT = Field.json("error.details.metadata.quota_limit");
    private static final Field WINDOW_START = Field.json("error.details.metadata.window_start_time");

    /** Other messages can quote the user's own text. */
    private static final Signal QUOTA = REASON.is("quotaExceeded", "rateLimitExceeded", "userRateLimitExceeded")
            .or(Field.json("error.details.reason").is("RATE_LIMIT_EXCEEDED"))
            .or(Field.json("error.status").is("RESOURCE_EXHAUSTED"));

    private static final Function<Exchange, String> WINDOW = YouTube::window;
    private static final Signal PER_DAY = window("/d/", "PerDay", "per day");
    private static final Signal PER_MINUTE = window("/min/", "PerMinute", "per minute");
    private static final Signal PER_USER = window("{user}", "PerUser", "per user");

    private static final Calendar DAYS = new Calendar(PACIFIC);
    private static final Timing MIDNIGHT = Timing.midnight(PACIFIC);

    /** The window's start tells a refusal that is stale from one that is real, even just after midnight. */
    private static final Timing END_OF_DAY = new Timing(
            Timing.Origin.CALENDAR,
            (x, slack) -> {
                double start = WINDOW_START.number(x) * 1000;
                boolean recent = Math.abs(x.now - start) < 2 * 86_400_000;
                return recent ? x.at((double) DAYS.nextMidnight((long) start)) : MIDNIGHT.until(x);
            },
            WINDOW_START);

    private static final Timing END_OF_MINUTE = Timing.stated(
            x -> {
                long end = x.at((WINDOW_START.number(x) + 60) * 1000);
                return end <= x.now + 62_000 ? end : Times.NONE;
            },
            WINDOW_START);

    private static final Bucket DAILY_BUCKET =
            Bucket.of(address -> isChunk(address) ? null : dailyBucket(address)).namedBy(YouTube::refusedBucket);

    private static final Bucket UPLOADS =
            DAILY_BUCKET.namedBy(x -> "uploads".equals(refusedBucket(x)) ? "uploads" : null);

    /** Every other read costs 1, and every other write 50. */
    private static final Map<String, Integer> UNITS = Map.of(
            "GET captions", 50,
            "GET captions/*", 200,
            "POST captions", 400,
            "PUT captions", 450,
            "GET liveChat/messages", 5);

    static final Platform PLATFORM = Platform.builder("youtube")
            .hosts("youtube.googleapis.com", "www.googleapis.com/youtube/", "www.googleapis.com/upload/youtube/")
            .ignoring("upload|resumable")
            .routeNaming(address -> RoutePattern.name(address, List.of()) + (isChunk(address) ? " chunk" : ""))
            .rules(
                    Rule.cap("youtube.user-day")
                            .when(PER_DAY.and(PER_USER))
                            .blocks(DAILY_BUCKET)
                            .until(END_OF_DAY),
                    Rule.cap("youtube.bucket-day")
                            .when(PER_DAY)
                            .blocks(DAILY_BUCKET.appWide())
                            .until(END_OF_DAY),
                    minute("user-minute").when(PER_USER).blocks(DAILY_BUCKET),
                    minute("project-minute").blocks(DAILY_BUCKET.appWide()),
                    Rule.cap("youtube.quota")
                            .when(REASON.is("quotaExceeded", "dailyLimitExceeded"))
                            .blocks(DAILY_BUCKET.appWide())
                            .until(MIDNIGHT),
                    Rule.cap("youtube.upload-cap")
                            .when(REASON.is("uploadLimitExceeded"))
                            .blocks(UPLOADS),
                    Rule.cap("youtube.thumbnails")
                            .when(REASON.is("uploadRateLimitExceeded"))
                            .guessing(ofMinutes(15)),
                    Rule.cap("youtube.playlists")
                            .status(429)
                            .when(DOMAIN.contains("PlaylistInsert").or(Signal.route("POST /youtube/v3/playlists")))
                            .when(REASON.is("RATE_LIMIT_EXCEEDED")),
                    // The same reason also refuses a subscription for good.
                    Rule.cap("youtube.subscriptions")
                            .when(REASON.is("subscriptionForbidden"))
                            .when(MESSAGE.contains("too many recent")),
                    Rule.of("youtube.live-requests", WAIT).when(REASON.is("userRequestsExceedRateLimit")),
                    Rule.of("youtube.live-chat-poll", WAIT)
                            .when(REASON.is("rateLimitExceeded").and(DOMAIN.is("youtube.liveChat"))),
                    Rule.of("youtube.user-rate", WAIT)
                            .when(REASON.is("userRateLimitExceeded"))
                            .blocks(DAILY_BUCKET),
                    Rule.of("youtube.project-rate", WAIT)
                            .when(REASON.is("rateLimitExceeded"))
                            .blocks(DAILY_BUCKET.appWide()))
            .budgets(daily("units").costing(YouTube::units), daily("search"), daily("uploads"), daily("batch-stats"))
            .build();

    private YouTube() {}

    private static Signal window(String inUnit, String inLimit, String inMessage) {
        Signal named = new Signal(
                x -> {
                    String text = x.once(WINDOW);
                    return !text.isEmpty()
                            && (text.contains(inUnit) || text.contains(inLimit) || text.contains(inMessage));
                },
                LIMIT,
                MESSAGE);
        return named.and(UNIT.isPresent().or(QUOTA));
    }

    /** The text that names the quota's window. */
    private static String window(Exchange x) {
        String unit = UNIT.text(x);
        String limit = unit == null ? LIMIT.text(x) : unit;
        String message = limit == null ? MESSAGE.text(x) : null;
        return limit != null ? limit : message != null && message.contains("per ") ? message : "";
    }

    private static Rule minute(String id) {
        return Rule.of("youtube." + id, WAIT)
                .when(PER_MINUTE)
                .until(END_OF_MINUTE)
                .guessing(ofMinutes(1));
    }

    private static Budget daily(String name) {
        return Budget.daily(name, PACIFIC)
                .per(Bucket.group(name, address -> !isChunk(address) && name.equals(dailyBucket(address)))
                        .appWide())
                .alwaysCounted();
    }

    /** The chunks of a resumable upload are paid for by the request that began it, so no bucket holds them back. */
    private static boolean isChunk(Address address) {
        return address.hasParameter("upload_id");
    }

    private static @Nullable String refusedBucket(Exchange x) {
        String own = x.route().nameOf(DAILY_BUCKET);
        return own != null ? own : dailyBucket(x.route().address);
    }

    private static @Nullable String dailyBucket(Address address) {
        if (!address.segment(0).equals("youtube")) {
            return null;
        }
        return switch (method(address)) {
            case "GET search" -> "search";
            case "POST videos" -> "uploads";
            case "GET videos:batchGetStats" -> "batch-stats";
            default -> "units";
        };
    }

    private static int units(Address address) {
        return UNITS.getOrDefault(method(address), address.read ? 1 : 50);
    }

    private static String method(Address address) {
        String resource = address.segment(2);
        String rest = address.segment(3).isEmpty() ? "" : resource.equals("captions") ? "/*" : '/' + address.segment(3);
        return (isChunk(address) ? "POST" : address.method) + ' ' + resource + rest;
    }
}
