package dev.respite.testkit;

import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * TikTok's API at open.tiktokapis.com. Each token has a sliding minute for each endpoint: 6 calls to start a post, 20
 * for creator info, 30 for a post's status and 600 for the rest. No header reports it, and a 429 does not count.
 *
 * <p>A creator may start 15 direct posts in any 24 hours. After that, starting one is refused with {@code
 * spam_risk_too_many_posts} on a 403, and creator info, which is still accepted, reports that code inside a 200.
 */
public final class SimulatedTikTok extends SimulatedPlatform {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final String VIDEO_INIT = "v2/post/publish/video/init";
    private static final String CONTENT_INIT = "v2/post/publish/content/init";
    private static final String INBOX_INIT = "v2/post/publish/inbox/video/init";
    private static final String CREATOR_INFO = "v2/post/publish/creator_info/query";
    private static final String STATUS = "v2/post/publish/status/fetch";

    private Map<String, SlidingWindows> endpoints = Map.of(
            VIDEO_INIT, new SlidingWindows(6, MINUTE),
            CONTENT_INIT, new SlidingWindows(6, MINUTE),
            INBOX_INIT, new SlidingWindows(6, MINUTE),
            CREATOR_INFO, new SlidingWindows(20, MINUTE),
            STATUS, new SlidingWindows(30, MINUTE));
    private SlidingWindows otherEndpoints = new SlidingWindows(600, MINUTE);
    private SlidingWindows posts = new SlidingWindows(15, Duration.ofHours(24));

    public SimulatedTikTok(Clock clock) {
        super(clock);
    }

    /** Gives every endpoint this limit, in place of its documented one. */
    public SimulatedTikTok limit(int calls, Duration window) {
        configure(() -> {
            otherEndpoints = new SlidingWindows(calls, window);
            endpoints = Map.of();
        });
        return this;
    }

    /** Sets each creator's cap on direct posts. */
    public SimulatedTikTok postCap(int posts, Duration window) {
        configure(() -> this.posts = new SlidingWindows(posts, window));
        return this;
    }

    @Override
    Ruling rule(Request request, long now) {
        String endpoint = String.join("/", request.segments());
        SlidingWindows.Window minute =
                endpoints.getOrDefault(endpoint, otherEndpoints).at(List.of(request.account(), endpoint), now);
        if (!minute.hasRoom(now)) {
            return new Ruling(false, () -> envelope(429, "{}", "rate_limit_exceeded", "Too many calls."));
        }
        SlidingWindows.Window day = posts.at(request.account(), now);
        boolean directPost = endpoint.equals(VIDEO_INIT) || endpoint.equals(CONTENT_INIT);
        boolean capped = !day.hasRoom(now);
        return new Ruling(!(directPost && capped), () -> {
            minute.charge(now);
            if (capped && (directPost || endpoint.equals(CREATOR_INFO))) {
                return envelope(directPost ? 403 : 200, "{}", "spam_risk_too_many_posts", "Daily post cap reached.");
            }
            if (directPost) {
                day.charge(now);
            }
            return envelope(200, data(endpoint), "ok", "");
        });
    }

    private String data(String endpoint) {
        return switch (endpoint) {
            case VIDEO_INIT, CONTENT_INIT, INBOX_INIT -> "{\"publish_id\":\"v_pub_url~v2." + newId() + "\"}";
            case STATUS -> "{\"status\":\"PUBLISH_COMPLETE\"}";
            default -> "{}";
        };
    }

    private Response envelope(int status, String data, String code, String message) {
        return reply(
                status,
                Map.of(),
                "{\"data\":" + data + ",\"error\":{\"code\":\"" + code + "\",\"message\":\"" + message
                        + "\",\"log_id\":\"" + received() + "\"}}");
    }
}
