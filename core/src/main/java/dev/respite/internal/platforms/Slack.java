package dev.respite.internal.platforms;

import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;
import static java.time.temporal.ChronoUnit.SECONDS;

import dev.respite.internal.rules.CommonRules;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;

/** Slack, which counts each method for each workspace. Source: docs.slack.dev/apis/web-api/rate-limits. */
public final class Slack {
    public static final PlatformSpec TABLE = new TableBuilder("slack")
            .hosts("slack.com/api/", "*.slack.com/api/", "hooks.slack.com")
            // Outside the Web API, the rest of the path is a webhook's secret.
            .routes("/api/{method}", "/*/{secret...}")
            .rules(RuleSpec.of("slack.method", WAIT)
                    .status(429)
                    .when(json("error").is("ratelimited", "rate_limited").or(CommonRules.RETRY_AFTER))
                    .until(json("retry_after").in(SECONDS)))
            .build();

    private Slack() {}
}
