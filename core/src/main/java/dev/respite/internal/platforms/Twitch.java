package dev.respite.internal.platforms;

import static dev.respite.internal.rules.BucketSpec.EVERYTHING;
import static dev.respite.internal.rules.ReplyField.header;
import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;

import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;

/** Twitch Helix, with one bucket of points for each token. Source: dev.twitch.tv/docs/api/guide. */
public final class Twitch {
    private static final ReplyField REMAINING = header("ratelimit-remaining");
    private static final ReplyField MESSAGE = json("message");
    private static final BudgetSpec POINTS = BudgetSpec.reported(
            "points",
            header("ratelimit-limit"),
            REMAINING,
            header("ratelimit-reset").instant());

    public static final PlatformSpec TABLE = new TableBuilder("twitch")
            .hosts("api.twitch.tv")
            .window(WAIT, POINTS.per(EVERYTHING))
            .rules(
                    // Too many transports or subscriptions: only deleting one helps.
                    RuleSpec.lookAlike("twitch.eventsub-count")
                            .status(429)
                            .when(Condition.route("POST /helix/eventsub/**")
                                    .and(REMAINING.isAbove(0))
                                    .or(MESSAGE.contains("transport"))
                                    .or(MESSAGE.contains("subscriptions"))),
                    // With points left, an endpoint's own limit has fired, and the reset does not apply.
                    RuleSpec.of("twitch.endpoint", WAIT).status(429).when(REMAINING.isAbove(0)))
            .build();

    private Twitch() {}
}
