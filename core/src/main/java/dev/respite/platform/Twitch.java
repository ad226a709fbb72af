package dev.respite.platform;

import static dev.respite.platform.Bucket.EVERYTHING;
import static dev.respite.platform.Kind.WAIT;

/** Twitch Helix, with one bucket of points for each token. Source: dev.twitch.tv/docs/api/guide. */
final class Twitch {
    private static final Field REMAINING = Field.header("ratelimit-remaining");
    private static final Field MESSAGE = Field.json("message");
    private static final Budget POINTS = Budget.reported(
            "points",
            Field.header("ratelimit-limit"),
            REMAINING,
            Field.header("ratelimit-reset").instant());

    static final Platform PLATFORM = Platform.builder("twitch")
            .hosts("api.twitch.tv")
            .window(WAIT, POINTS.per(EVERYTHING))
            .rules(
                    // Too many transports or subscriptions: only deleting one helps.
                    Rule.lookAlike("twitch.eventsub-count")
                            .status(429)
                            .when(Signal.route("POST /helix/eventsub/**")
                                    .and(REMAINING.isAbove(0))
                                    .or(MESSAGE.contains("transport"))
                                    .or(MESSAGE.contains("subscriptions"))),
                    // With points left, an endpoint's own limit has fired, and the reset does not apply.
                    Rule.of("twitch.endpoint", WAIT).status(429).when(REMAINING.isAbove(0)))
            .build();

    private Twitch() {}
}
