package dev.respite.internal.platforms;

import static dev.respite.internal.rules.BucketSpec.EVERYTHING;
import static dev.respite.internal.rules.BucketSpec.ROUTE;
import static dev.respite.internal.rules.ReplyField.header;
import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.STOP;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.CommonRules;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;

/** X. Sources: docs.x.com/x-api/fundamentals, and x-ads-api/fundamentals/rate-limiting there. */
public final class XApi {
    private static final ReplyField TYPE = json("type");
    private static final ReplyField TITLE = json("title");
    private static final ReplyField CODE = json("errors.code");
    private static final ReplyField CONNECTION_ISSUE = json("connection_issue");
    private static final Condition CALLS_LEFT = header("x-rate-limit-remaining").isAbove(0);
    private static final Condition AD_ACCOUNT =
            header("x-account-rate-limit-remaining").isPresent();
    private static final BucketSpec READS_OR_WRITES =
            BucketSpec.of((address, route) -> address.isRead() ? "reads" : "writes", "reads", "writes");

    public static final PlatformSpec TABLE = new TableBuilder("x")
            .hosts("api.x.com", "ads-api.x.com", "upload.x.com", "ads-api-sandbox.x.com", "stream.x.com")
            .hosts(
                    "api.twitter.com",
                    "ads-api.twitter.com",
                    "upload.twitter.com",
                    "ads-api-sandbox.twitter.com",
                    "stream.twitter.com")
            .routes(XBuckets.ROUTES)
            .rules(
                    RuleSpec.cap("x.usage-cap")
                            .when(problem("usage-capped").or(TITLE.is("UsageCapExceeded")))
                            .blocks(READS_OR_WRITES.appWide()),
                    RuleSpec.cap("x.credits-depleted")
                            .when(problem("credits-depleted")
                                    .or(problem("credits"))
                                    .or(TITLE.is("CreditsDepleted")))
                            .blocks(EVERYTHING.appWide()),
                    RuleSpec.cap("x.spend-cap")
                            .when(problem("spend-cap-reached").or(TITLE.is("SpendCapReached")))
                            .blocks(EVERYTHING.appWide()),
                    RuleSpec.cap("x.posting-cap").when(CODE.is(185)),
                    RuleSpec.cap("x.follow-or-report-cap").when(CODE.is(161, 205)),
                    // Each further 429 lengthens the wait, and the reset has nothing to do with it.
                    RuleSpec.of("x.stream-connections", STOP)
                            .when(CONNECTION_ISSUE.is("TooManyConnections"))
                            .blocks(ROUTE.appWide()),
                    RuleSpec.lookAlike("x.stream-other").when(CONNECTION_ISSUE.isPresent()),
                    RuleSpec.of("x.stream-420", STOP).status(420))
            // The 24-hour headers are not in the docs. While one is spent, x-rate-limit-* looks healthy.
            .window(
                    STOP,
                    window("app-day", "x-app-limit-24hour-")
                            .documented(0, ofDays(1))
                            .per(ROUTE.appWide()))
            .window(STOP, window("user-day", "x-user-limit-24hour-").documented(0, ofDays(1)))
            .window(WAIT, window("ad-account", "x-account-rate-limit-"))
            .window(
                    WAIT,
                    window("window", "x-rate-limit-")
                            .documented(0, ofMinutes(15))
                            .when(AD_ACCOUNT.negate())
                            .per(XBuckets.WINDOW))
            .rules(
                    RuleSpec.of("x.search-all-second", WAIT).status(429).when(Condition.route("/2/tweets/search/all")),
                    // Some limit that no header reports has refused the call, so the reset is unrelated.
                    RuleSpec.of("x.unreported-limit", WAIT)
                            .status(429)
                            .when(CALLS_LEFT)
                            .guessing(ofMinutes(1))
                            .ownerUnclear(),
                    RuleSpec.of("x.rate-limit-code", WAIT)
                            .when(CODE.is("88", "TOO_MANY_REQUESTS", "TWEET_RATE_LIMIT_EXCEEDED")
                                    .or(problem("rate-limit-exceeded")))
                            .guessing(ofMinutes(1)),
                    CommonRules.unexplained("x").guessing(ofMinutes(1)))
            // No header reports this one.
            .budgets(BudgetSpec.sliding("second", 1, ofSeconds(1))
                    .per(BucketSpec.eachOf("/2/tweets/search/all", "/2/spaces/by/creator_ids"))
                    .perRequest())
            .build();

    private XApi() {}

    /** Problem types come under both api.twitter.com and api.x.com. */
    private static Condition problem(String name) {
        return TYPE.endsWith('/' + name);
    }

    private static BudgetSpec window(String name, String prefix) {
        return BudgetSpec.reported(
                name,
                header(prefix + "limit"),
                header(prefix + "remaining"),
                header(prefix + "reset").instant());
    }
}
