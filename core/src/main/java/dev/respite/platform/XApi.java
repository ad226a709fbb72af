package dev.respite.platform;

import static dev.respite.platform.Bucket.EVERYTHING;
import static dev.respite.platform.Bucket.ROUTE;
import static dev.respite.platform.Kind.STOP;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofMinutes;

/** X. Sources: docs.x.com/x-api/fundamentals, and x-ads-api/fundamentals/rate-limiting there. */
final class XApi {
    private static final Field TYPE = Field.json("type");
    private static final Field TITLE = Field.json("title");
    private static final Field CODE = Field.json("errors.code");
    private static final Field CONNECTION_ISSUE = Field.json("connection_issue");
    private static final Signal CALLS_LEFT =
            Field.header("x-rate-limit-remaining").isAbove(0);
    private static final Signal AD_ACCOUNT =
            Field.header("x-account-rate-limit-remaining").isPresent();
    private static final Bucket READS_OR_WRITES = Bucket.of(address -> address.read ? "reads" : "writes");

    static final Platform PLATFORM = Platform.builder("x")
            .hosts("api.x.com", "ads-api.x.com", "upload.x.com", "stream.x.com")
            .hosts("api.twitter.com", "ads-api.twitter.com", "upload.twitter.com", "stream.twitter.com")
            .routes("/2/users/by/username/:username/**", "/*/accounts/{account}/**", "/*/stats/accounts/{account}/**")
            .rules(
                    Rule.cap("x.usage-cap")
                            .when(problem("usage-capped").or(TITLE.is("UsageCapExceeded")))
                            .blocks(READS_OR_WRITES.appWide()),
                    Rule.cap("x.credits-depleted")
                            .when(problem("credits-depleted")
                                    .or(problem("credits"))
                                    .or(TITLE.is("CreditsDepleted")))
                            .blocks(EVERYTHING.appWide()),
                    Rule.cap("x.spend-cap")
                            .when(problem("spend-cap-reached").or(TITLE.is("SpendCapReached")))
                            .blocks(EVERYTHING.appWide()),
                    Rule.cap("x.posting-cap").when(CODE.is(185)),
                    Rule.cap("x.follow-or-report-cap").when(CODE.is(161, 205)),
                    // Each further 429 lengthens the wait, and the reset has nothing to do with it.
                    Rule.of("x.stream-connections", STOP)
                            .when(CONNECTION_ISSUE.is("TooManyConnections"))
                            .blocks(ROUTE.appWide()),
                    Rule.lookAlike("x.stream-other").when(CONNECTION_ISSUE.isPresent()),
                    Rule.of("x.stream-420", STOP).status(420))
            // The 24-hour headers are not in the docs. While one is spent, x-rate-limit-* looks healthy.
            .window(STOP, window("app-day", "x-app-limit-24hour-").per(ROUTE.appWide()))
            .window(STOP, window("user-day", "x-user-limit-24hour-"))
            .window(WAIT, window("ad-account", "x-account-rate-limit-"))
            .window(WAIT, window("window", "x-rate-limit-").when(AD_ACCOUNT.negate()))
            .rules(
                    Rule.of("x.search-all-second", WAIT).status(429).when(Signal.route("/2/tweets/search/all")),
                    // Some limit that no header reports has refused the call, so the reset is unrelated.
                    Rule.of("x.unreported-limit", WAIT)
                            .status(429)
                            .when(CALLS_LEFT)
                            .guessing(ofMinutes(1))
                            .ownerUnclear(),
                    Rule.of("x.rate-limit-code", WAIT)
                            .when(CODE.is("88", "TOO_MANY_REQUESTS", "TWEET_RATE_LIMIT_EXCEEDED")
                                    .or(problem("rate-limit-exceeded")))
                            .guessing(ofMinutes(1)),
                    Http.unexplained("x").guessing(ofMinutes(1)))
            .build();

    private XApi() {}

    /** Problem types come under both api.twitter.com and api.x.com. */
    private static Signal problem(String name) {
        return TYPE.endsWith('/' + name);
    }

    private static Budget window(String name, String prefix) {
        return Budget.reported(
                name,
                Field.header(prefix + "limit"),
                Field.header(prefix + "remaining"),
                Field.header(prefix + "reset").instant());
    }
}
