package dev.respite.internal.platforms;

import static dev.respite.internal.platforms.YouTubeQuotas.isChunk;
import static dev.respite.internal.platforms.YouTubeQuotas.quota;
import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofMinutes;

import dev.respite.internal.parse.Times;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.Days;
import dev.respite.internal.rules.EndTime;
import dev.respite.internal.rules.Exchange;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;
import java.time.ZoneId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The YouTube Data API. A daily cap and a throttle can share a status and a reason, so the quota's unit is read first,
 * then the message, then the reason. Source: developers.google.com/youtube/v3/determine_quota_cost.
 */
public final class YouTube {
    private static final ZoneId PACIFIC = ZoneId.of("America/Los_Angeles");

    private static final ReplyField REASON = json("error.errors.reason");
    private static final ReplyField DOMAIN = json("error.errors.domain");
    private static final ReplyField MESSAGE = json("error.message");
    private static final ReplyField UNIT = json("error.details.metadata.quota_unit");
    private static final ReplyField LIMIT = json("error.details.metadata.quota_limit");
    private static final ReplyField WINDOW_START = json("error.details.metadata.window_start_time");

    /** Other messages can quote the user's own text. */
    private static final Condition QUOTA = REASON.is("quotaExceeded", "rateLimitExceeded", "userRateLimitExceeded")
            .or(json("error.details.reason").is("RATE_LIMIT_EXCEEDED"))
            .or(json("error.status").is("RESOURCE_EXHAUSTED"));

    private static final Function<Exchange, String> WINDOW = YouTube::window;
    private static final Condition PER_DAY = window("/d/", "PerDay", "per day");
    private static final Condition PER_MINUTE = window("/min/", "PerMinute", "per minute");
    private static final Condition PER_USER = window("{user}", "PerUser", "per user");

    private static final EndTime MIDNIGHT = EndTime.midnight(PACIFIC);

    /** The window's start tells a refusal that is stale from one that is real, even just after midnight. */
    private static final EndTime END_OF_DAY = new EndTime(
            EndTime.Origin.CALENDAR,
            (x, slack) -> {
                double start = WINDOW_START.number(x) * 1000;
                boolean recent = Math.abs(x.now() - start) < 2 * 86_400_000;
                return recent ? x.at((double) Days.nextMidnight(PACIFIC, (long) start)) : MIDNIGHT.until(x);
            },
            WINDOW_START);

    private static final EndTime END_OF_MINUTE = EndTime.stated(
            x -> {
                long end = x.at((WINDOW_START.number(x) + 60) * 1000);
                return end <= x.now() + 62_000 ? end : Times.NONE;
            },
            WINDOW_START);

    private static final BucketSpec DAILY_BUCKET = BucketSpec.of(
                    (address, route) -> isChunk(address) ? null : quota(address),
                    "units",
                    "search",
                    "uploads",
                    "batch-stats",
                    "analytics",
                    "reporting",
                    "<route> chunk")
            .namedBy(YouTube::refusedBucket);

    private static final BucketSpec UPLOADS =
            DAILY_BUCKET.namedBy(x -> "uploads".equals(refusedBucket(x)) ? "uploads" : null);

    public static final PlatformSpec TABLE = new TableBuilder("youtube")
            .hosts("youtube.googleapis.com", "www.googleapis.com/youtube/", "www.googleapis.com/upload/youtube/")
            .hosts("www.googleapis.com/batch/youtube/", "content.googleapis.com/youtube/")
            .hosts("youtubeanalytics.googleapis.com", "youtubereporting.googleapis.com")
            .ignoring("upload|resumable")
            .batching(new GoogleBatch())
            .renamingRoutes((address, route) -> isChunk(address) ? route + " chunk" : route)
            .rules(
                    RuleSpec.cap("youtube.user-day")
                            .when(PER_DAY.and(PER_USER))
                            .blocks(DAILY_BUCKET)
                            .until(END_OF_DAY),
                    RuleSpec.cap("youtube.bucket-day")
                            .when(PER_DAY)
                            .blocks(DAILY_BUCKET.appWide())
                            .until(END_OF_DAY),
                    minute("user-minute").when(PER_USER).blocks(DAILY_BUCKET),
                    minute("project-minute").blocks(DAILY_BUCKET.appWide()),
                    RuleSpec.cap("youtube.quota")
                            .when(REASON.is("quotaExceeded", "dailyLimitExceeded"))
                            .blocks(DAILY_BUCKET.appWide())
                            .until(MIDNIGHT),
                    RuleSpec.cap("youtube.upload-cap")
                            .when(REASON.is("uploadLimitExceeded"))
                            .blocks(UPLOADS),
                    RuleSpec.cap("youtube.thumbnails")
                            .when(REASON.is("uploadRateLimitExceeded"))
                            .guessing(ofMinutes(15)),
                    RuleSpec.cap("youtube.playlists")
                            .status(429)
                            .when(DOMAIN.contains("PlaylistInsert").or(Condition.route("POST /youtube/v3/playlists")))
                            .when(REASON.is("RATE_LIMIT_EXCEEDED")),
                    // The same reason also refuses a subscription for good.
                    RuleSpec.cap("youtube.subscriptions")
                            .when(REASON.is("subscriptionForbidden"))
                            .when(MESSAGE.contains("too many recent")),
                    RuleSpec.of("youtube.live-requests", WAIT).when(REASON.is("userRequestsExceedRateLimit")),
                    RuleSpec.of("youtube.live-chat-poll", WAIT)
                            .when(REASON.is("rateLimitExceeded").and(DOMAIN.is("youtube.liveChat"))),
                    RuleSpec.of("youtube.user-rate", WAIT)
                            .when(REASON.is("userRateLimitExceeded"))
                            .blocks(DAILY_BUCKET),
                    RuleSpec.of("youtube.project-rate", WAIT)
                            .when(REASON.is("rateLimitExceeded"))
                            .blocks(DAILY_BUCKET.appWide()))
            .budgets(
                    daily("units", 10_000).costing(YouTubeQuotas::units),
                    daily("search", 100),
                    daily("uploads", 100),
                    daily("batch-stats", 10_000))
            .build();

    private YouTube() {}

    private static Condition window(String inUnit, String inLimit, String inMessage) {
        Condition named = new Condition(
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

    private static RuleSpec minute(String id) {
        return RuleSpec.of("youtube." + id, WAIT)
                .when(PER_MINUTE)
                .until(END_OF_MINUTE)
                .guessing(ofMinutes(1));
    }

    private static BudgetSpec daily(String name, int defaultQuota) {
        return BudgetSpec.daily(name, PACIFIC)
                .per(BucketSpec.group(name, address -> !isChunk(address) && name.equals(quota(address)))
                        .appWide())
                .assuming(defaultQuota);
    }

    private static @Nullable String refusedBucket(Exchange x) {
        String own = x.route().nameOf(DAILY_BUCKET);
        return own != null ? own : quota(x.address());
    }
}
