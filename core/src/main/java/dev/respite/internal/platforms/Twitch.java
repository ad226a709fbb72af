package dev.respite.internal.platforms;

import static dev.respite.internal.rules.BucketSpec.EVERYTHING;
import static dev.respite.internal.rules.BucketSpec.ROUTE;
import static dev.respite.internal.rules.ReplyField.header;
import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.respite.internal.rules.Address;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.CommonRules;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Twitch Helix, with one bucket of points for each token. Source: dev.twitch.tv/docs/api/guide. */
public final class Twitch {
    private static final ReplyField REMAINING = header("ratelimit-remaining");
    private static final ReplyField MESSAGE = json("message");
    private static final BudgetSpec POINTS = BudgetSpec.reported(
            "points",
            header("ratelimit-limit"),
            REMAINING,
            header("ratelimit-reset").instant());

    private static final String SHOUTOUTS = "POST /helix/chat/shoutouts";
    private static final String[] BROADCASTER = {"broadcaster_id", "from_broadcaster_id"};
    private static final BucketSpec CHANNEL = ROUTE.byTarget(BROADCASTER);
    private static final BucketSpec WHISPERS =
            BucketSpec.eachOf("POST /helix/whispers").byTarget("from_user_id");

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
                    endpoint("shoutout").when(Condition.route(SHOUTOUTS)).guessing(ofMinutes(2)),
                    // With points left, an endpoint's own limit has fired, and the reset does not apply.
                    endpoint("endpoint").when(REMAINING.isAbove(0)))
            // From the Helix reference. No header reports these.
            .budgets(
                    perChannel("shoutouts", 1, ofMinutes(2), SHOUTOUTS),
                    documented("shoutouts-to-one", 1, ofHours(1))
                            .per(BucketSpec.eachOf(SHOUTOUTS).byTarget(Twitch::shoutoutPair)),
                    perChannel("announcements", 1, ofSeconds(2), "POST /helix/chat/announcements"),
                    perChannel("raids", 10, ofMinutes(10), "/helix/raids"),
                    perChannel(
                            "roles",
                            10,
                            ofSeconds(10),
                            "POST /helix/moderation/moderators",
                            "DELETE /helix/moderation/moderators",
                            "POST /helix/channels/vips",
                            "DELETE /helix/channels/vips"),
                    perChannel("extension-chat", 12, ofMinutes(1), "POST /helix/extensions/chat"),
                    perChannel("extension-pubsub", 100, ofMinutes(1), "POST /helix/extensions/pubsub"),
                    documented("whispers-second", 3, ofSeconds(1)).per(WHISPERS),
                    documented("whispers-minute", 100, ofMinutes(1)).per(WHISPERS))
            .build();

    private Twitch() {}

    private static RuleSpec endpoint(String id) {
        return RuleSpec.of("twitch." + id, WAIT).status(429).blocks(CHANNEL);
    }

    private static BudgetSpec documented(String name, int limit, Duration window) {
        return BudgetSpec.sliding(name, limit, window).perRequest().countingOnly(CommonRules.NOT_REJECTED);
    }

    private static BudgetSpec perChannel(String name, int limit, Duration window, String... routes) {
        return documented(name, limit, window).per(BucketSpec.eachOf(routes).byTarget(BROADCASTER));
    }

    private static @Nullable String shoutoutPair(Address address) {
        String from = address.target(BROADCASTER);
        String to = address.field("to_broadcaster_id");
        return from == null || to == null ? null : from + ':' + to;
    }
}
