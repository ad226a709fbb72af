package dev.respite.internal.platforms;

import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofSeconds;
import static java.time.temporal.ChronoUnit.SECONDS;

import dev.respite.internal.rules.Address;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.CommonRules;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Slack, which counts each method for each workspace, and posts also for each channel. Source:
 * docs.slack.dev/apis/web-api/rate-limits.
 */
public final class Slack {
    private static final String POST_MESSAGE = "method chat.postMessage";
    private static final String MESSAGE_CAP = "message_limit_exceeded";
    private static final ReplyField ERROR = json("error");

    private static final BucketSpec METHOD = BucketSpec.of(Slack::method, "method <name>");
    private static final BucketSpec CHANNEL = BucketSpec.of(Slack::channel, POST_MESSAGE + " for <target>");

    /** What a refusal blocks: the channel, or the method where no channel is known. */
    private static final BucketSpec REFUSED = BucketSpec.of(
            (address, route) -> Objects.requireNonNullElse(channel(address, route), method(address, route)));

    public static final PlatformSpec TABLE = new TableBuilder("slack")
            .hosts("slack.com/api/", "*.slack.com/api/", "hooks.slack.com")
            .hosts("slack-gov.com/api/", "*.slack-gov.com/api/", "hooks.slack-gov.com")
            // Outside the Web API, the rest of the path is a webhook's secret.
            .routes("/api/{method}", "/*/{secret...}")
            // Slack's Java client posts this, unasked, before the first call with each token.
            .harmless(address -> address.lastSegment().equals("auth.test"))
            .rules(
                    // The Web API reports a free workspace's cap inside a 200, and a webhook as plain text.
                    RuleSpec.cap("slack.message-cap")
                            .alsoInSuccess()
                            .when(new Condition(x ->
                                    x.status() >= 400 || x.address().segment(1).startsWith("chat.")))
                            .when(ERROR.is(MESSAGE_CAP).or(Condition.text(64, MESSAGE_CAP::equals)))
                            .blocks(METHOD),
                    RuleSpec.of("slack.method", WAIT)
                            .status(429)
                            .when(ERROR.is("ratelimited", "rate_limited").or(CommonRules.RETRY_AFTER))
                            .blocks(REFUSED)
                            .until(json("retry_after").in(SECONDS))
                            .mayBeAllOf(METHOD, CHANNEL),
                    CommonRules.unexplained("slack").blocks(REFUSED))
            // One a second, with the short burst that Slack allows.
            .budgets(BudgetSpec.sliding("channel", 3, ofSeconds(3)).per(CHANNEL).perRequest())
            .build();

    private Slack() {}

    /** A method is the same by GET and by POST. A webhook is its own route. */
    private static String method(Address address, String route) {
        boolean webApi = address.segments().size() == 2 && address.segment(0).equals("api");
        return webApi ? "method " + route.substring(route.lastIndexOf('/') + 1) : route;
    }

    /** The channel that a call posts to. An incoming webhook has only one. */
    private static @Nullable String channel(Address address, String route) {
        if (address.segment(0).equals("services")) {
            return route;
        }
        String channel = method(address, route).equals(POST_MESSAGE) ? address.target("channel") : null;
        return channel == null ? null : POST_MESSAGE + BucketSpec.FOR + BucketSpec.printable(channel);
    }
}
