package dev.respite.testkit;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The YouTube Data API. The project has four daily quotas, which reset at midnight Pacific time: 100 searches, 100
 * uploads, 10,000 calls for batch statistics, and 10,000 units for everything else. No header reports them.
 *
 * <p>A call is charged in full whether it succeeds or not, so one that is too dear spends what was left.
 */
public final class SimulatedYouTube extends SimulatedPlatform {
    private static final ZoneId PACIFIC = ZoneId.of("America/Los_Angeles");
    private static final Pattern PREFIX = Pattern.compile("^(/resumable)?(/upload)?/youtube/v3/");

    /** A quota of one method, with the names that Google's refusal gives it. */
    private record Bucket(String title, String metric, String name, FixedWindows days) {
        Bucket(String title, String metric, String name, int calls) {
            this(title, metric, name, FixedWindows.untilMidnight(calls, PACIFIC));
        }
    }

    private FixedWindows units = FixedWindows.untilMidnight(10_000, PACIFIC);
    private Bucket searches = searchBucket(100);
    private Bucket uploads = uploadBucket(100);
    // No refusal from this quota has been reported, so its names follow the pattern of the other two.
    private final Bucket statistics =
            new Bucket("Video Batch Get Stats", "video_batch_get_stats", "VideoBatchGetStats", 10_000);
    private SlidingWindows channelUploads = new SlidingWindows(Integer.MAX_VALUE, Duration.ofHours(24));

    public SimulatedYouTube(Clock clock) {
        super(clock);
    }

    /** Sets the project's units a day. Running out is a 403 {@code quotaExceeded}. */
    public SimulatedYouTube dailyUnits(int units) {
        configure(() -> this.units = FixedWindows.untilMidnight(units, PACIFIC));
        return this;
    }

    /** Sets the project's searches a day. Running out is a 429 {@code rateLimitExceeded}. */
    public SimulatedYouTube dailySearches(int calls) {
        configure(() -> searches = searchBucket(calls));
        return this;
    }

    /** Sets the project's uploads a day. Running out is a 429 {@code rateLimitExceeded}. */
    public SimulatedYouTube dailyUploads(int calls) {
        configure(() -> uploads = uploadBucket(calls));
        return this;
    }

    /**
     * Limits each channel's uploads in a rolling window, with a 400 {@code uploadLimitExceeded}. YouTube publishes no
     * number, so there is no such limit until it is set.
     */
    public SimulatedYouTube channelUploadLimit(int uploads, Duration window) {
        configure(() -> channelUploads = new SlidingWindows(uploads, window));
        return this;
    }

    /** The units charged since midnight Pacific time, those of refused calls included. */
    public synchronized long unitsUsed() {
        return units.at(APP, clock().millis()).used();
    }

    @Override
    Ruling rule(Request request, long now) {
        String path = request.uri().getRawPath();
        String method = request.method() + " " + PREFIX.matcher(path).replaceFirst("");
        if (method.equals("PUT videos") && path.contains("/upload/")) {
            // A chunk of a resumable upload, which was charged when it began.
            return new Ruling(true, this::success);
        }
        return switch (method) {
            case "GET search" -> ruleOn(searches, now, new Ruling(true, this::success));
            case "GET videos:batchGetStats" -> ruleOn(statistics, now, new Ruling(true, this::success));
            case "POST videos" -> ruleOn(uploads, now, ruleOnChannel(request.account(), now));
            default -> ruleOnUnits(cost(method), now);
        };
    }

    // https://developers.google.com/youtube/v3/determine_quota_cost; the cost of live chat is from reports.
    private static int cost(String method) {
        return switch (method) {
            case "GET captions" -> 50;
            case "POST captions" -> 400;
            case "PUT captions" -> 450;
            case "GET liveChat/messages" -> 5;
            default -> method.startsWith("GET captions/") ? 200 : method.startsWith("GET ") ? 1 : 50;
        };
    }

    private Ruling ruleOnUnits(int cost, long now) {
        FixedWindows.Window day = units.at(APP, now);
        boolean accepted = day.allows(cost);
        return new Ruling(accepted, () -> {
            day.charge(cost);
            return accepted
                    ? success()
                    : error(403, "youtube.quota", "quotaExceeded", "You have exceeded your quota.", "");
        });
    }

    private Ruling ruleOn(Bucket bucket, long now, Ruling withinQuota) {
        FixedWindows.Window day = bucket.days().at(APP, now);
        if (!day.allows(1)) {
            return new Ruling(false, () -> spent(bucket, now));
        }
        return new Ruling(withinQuota.accepted(), () -> {
            day.charge(1);
            return withinQuota.carryOut().get();
        });
    }

    private Ruling ruleOnChannel(String channel, long now) {
        SlidingWindows.Window window = channelUploads.at(channel, now);
        if (!window.hasRoom(now)) {
            String message = "The user has exceeded the number of videos they may upload.";
            return new Ruling(false, () -> error(400, "youtube.video", "uploadLimitExceeded", message, ""));
        }
        return new Ruling(true, () -> {
            window.charge(now);
            return success();
        });
    }

    private Response success() {
        return reply(200, Map.of(), "{\"id\":\"" + newId() + "\"}");
    }

    private Response spent(Bucket bucket, long now) {
        long midnight = LocalDate.ofInstant(Instant.ofEpochMilli(now), PACIFIC)
                .atStartOfDay(PACIFIC)
                .toEpochSecond();
        String message = "Quota exceeded for quota metric '" + bucket.title() + "' and limit '" + bucket.title()
                + " per day' of service 'youtube.googleapis.com' for consumer 'project_number:100000000001'.";
        String details =
                """
                ,"status":"RESOURCE_EXHAUSTED","details":[{"@type":"type.googleapis.com/google.rpc.ErrorInfo",\
                "reason":"RATE_LIMIT_EXCEEDED","domain":"googleapis.com","metadata":{\
                "service":"youtube.googleapis.com","consumer":"projects/100000000001",\
                "quota_metric":"youtube.googleapis.com/%s","quota_limit":"default%sPerDayPerProject",\
                "quota_unit":"1/d/{project}","quota_limit_value":"%s","window_start_time":"%s"}}]\
                """.formatted(bucket.metric(), bucket.name(), bucket.days().limit(), midnight);
        return error(429, "global", "rateLimitExceeded", message, details);
    }

    private Response error(int status, String domain, String reason, String message, String moreFields) {
        return reply(
                status,
                Map.of(),
                "{\"error\":{\"code\":" + status + ",\"message\":\"" + message + "\",\"errors\":[{\"message\":\""
                        + message + "\",\"domain\":\"" + domain + "\",\"reason\":\"" + reason + "\"}]" + moreFields
                        + "}}");
    }

    private static Bucket searchBucket(int calls) {
        return new Bucket("Search Queries", "search_list", "SearchList", calls);
    }

    private static Bucket uploadBucket(int calls) {
        return new Bucket("Video Uploads", "video_insert", "VideoInsert", calls);
    }
}
