package dev.respite.internal.platforms;

import static dev.respite.internal.rules.ReplyField.header;
import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;
import static java.time.temporal.ChronoUnit.SECONDS;

import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;

/** Reddit. It does not say whether the client or the user is counted. Source: github.com/praw-dev/prawcore. */
public final class Reddit {
    private static final ReplyField ERRORS = json("json.errors");
    private static final ReplyField WAIT_SECONDS = json("json.ratelimit");

    /** A refused post comes back as 200. */
    private static final Condition REFUSED_POST = ERRORS.satisfies("RATELIMIT"::equals);

    /** The token endpoint has a window of its own. */
    private static final BucketSpec API_OR_TOKENS = BucketSpec.of(
            (address, route) -> address.lastSegment().equals("access_token") ? "tokens" : "api", "api", "tokens");

    private static final BudgetSpec WINDOW = BudgetSpec.reported(
                    "window",
                    null,
                    header("x-ratelimit-remaining"),
                    header("x-ratelimit-reset").in(SECONDS).roundedDown())
            .per(API_OR_TOKENS);

    public static final PlatformSpec TABLE = new TableBuilder("reddit")
            .hosts(
                    "oauth.reddit.com",
                    "www.reddit.com",
                    "api.reddit.com",
                    "old.reddit.com",
                    "ssl.reddit.com",
                    "reddit.com")
            .routes(
                    "/r/:name/comments/:id/:title/**",
                    "/r/:name/wiki/revisions/:page",
                    "/r/:name/wiki/:page",
                    "/r/:name/**",
                    "/user/:name/m/:multi/**",
                    "/user/:name/**",
                    "/u/:name/**",
                    "/comments/:id/**",
                    "/duplicates/:id/**",
                    "/domain/:name/**",
                    "/live/:id/**",
                    "/api/multi/user/:name/m/:multi/**",
                    "/api/v1/me/friends/:name",
                    "/api/v1/user/:name/**")
            .mergingRoutes()
            .successOpensWith("json")
            .rules(
                    RuleSpec.of("reddit.posting", WAIT)
                            .alsoInSuccess()
                            .when(REFUSED_POST.and(WAIT_SECONDS.isAbove(0)))
                            .until(WAIT_SECONDS.in(SECONDS)),
                    RuleSpec.of("reddit.posting-in-words", WAIT)
                            .alsoInSuccess()
                            .when(REFUSED_POST)
                            .until(ERRORS.inWords(true)),
                    RuleSpec.spent("reddit.window", WAIT, WINDOW).ownerUnclear())
            .budgets(WINDOW)
            .build();

    private Reddit() {}
}
