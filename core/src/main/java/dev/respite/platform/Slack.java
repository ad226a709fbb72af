package dev.respite.platform;

import static dev.respite.platform.Kind.WAIT;
import static java.time.temporal.ChronoUnit.SECONDS;

/** Slack, which counts each method for each workspace. Source: docs.slack.dev/apis/web-api/rate-limits. */
final class Slack {
    static final Platform PLATFORM = Platform.builder("slack")
            .hosts("slack.com/api/", "*.slack.com/api/", "hooks.slack.com")
            // Outside the Web API, the rest of the path is a webhook's secret.
            .routes("/api/{method}", "/*/{secret...}")
            .rules(Rule.of("slack.method", WAIT)
                    .status(429)
                    .when(Field.json("error").is("ratelimited", "rate_limited").or(Http.RETRY_AFTER))
                    .until(Field.json("retry_after").in(SECONDS)))
            .build();

    private Slack() {}
}
