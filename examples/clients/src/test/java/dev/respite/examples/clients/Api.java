package dev.respite.examples.clients;

import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Response;

/**
 * What each platform answers. Meta and YouTube state their limits only in the body, so a client that serves any platform
 * is tested on Meta. Every error quotes the token, as Meta's may.
 */
@SuppressWarnings("ImmutableEnumChecker") // Platforms and responses are immutable, without the annotation.
enum Api {
    META(Platforms.META, "{\"id\":\"1\"}", meta(130429), meta(4)),
    YOUTUBE(Platforms.YOUTUBE, "{\"id\":\"1\"}", youTube("userRateLimitExceeded"), youTube("quotaExceeded")),
    X(
            Platforms.X,
            "{\"id\":1,\"text\":\"Hello\"}",
            json(429, "{\"title\":\"Too Many Requests\",\"detail\":\"TOKEN\",\"type\":\"about:blank\",\"status\":429}")
                    .withHeader("Retry-After", "2"),
            json(
                    429,
                    "{\"title\":\"UsageCapExceeded\",\"detail\":\"TOKEN\",\"period\":\"Monthly\",\"scope\":\"Product\","
                            + "\"type\":\"https://api.twitter.com/2/problems/usage-capped\"}")),
    // These two have no cap, but they may ask for a wait that nobody sits out.
    SLACK(Platforms.SLACK, "{\"ok\":true,\"team_id\":\"T1\"}", slack(2), slack(7200)),
    TELEGRAM(
            Platforms.TELEGRAM,
            "{\"ok\":true,\"result\":{\"message_id\":1,\"date\":1,\"chat\":{\"id\":1,\"type\":\"private\"}}}",
            telegram(2),
            telegram(7200));

    final Platform platform;
    private final String success;
    private final Response shortWait;
    private final Response cap;

    Api(Platform platform, String success, Response shortWait, Response cap) {
        this.platform = platform;
        this.success = success;
        this.shortWait = shortWait;
        this.cap = cap;
    }

    Response success() {
        return json(200, success);
    }

    Response shortWait() {
        return shortWait;
    }

    Response cap() {
        return cap;
    }

    static Response json(int status, String body) {
        return Response.of(status, body.replace("TOKEN", Scenario.TOKEN))
                .withHeader("Content-Type", "application/json; charset=UTF-8");
    }

    static Response meta(int code) {
        return json(400, "{\"error\":{\"message\":\"TOKEN\",\"type\":\"OAuthException\",\"code\":" + code + "}}");
    }

    private static Response youTube(String reason) {
        return json(
                403, "{\"error\":{\"code\":403,\"message\":\"TOKEN\",\"errors\":[{\"reason\":\"" + reason + "\"}]}}");
    }

    private static Response slack(int seconds) {
        return json(429, "{\"ok\":false,\"error\":\"ratelimited\"}").withHeader("Retry-After", String.valueOf(seconds));
    }

    private static Response telegram(int seconds) {
        return json(
                429,
                "{\"ok\":false,\"error_code\":429,\"description\":\"Too Many Requests: retry after " + seconds
                        + "\",\"parameters\":{\"retry_after\":" + seconds + "}}");
    }
}
