package dev.respite.internal.platforms;

import static dev.respite.internal.platforms.DiscordBuckets.GLOBAL;
import static dev.respite.internal.platforms.DiscordBuckets.JOINED;
import static dev.respite.internal.platforms.DiscordBuckets.RESOURCE;
import static dev.respite.internal.rules.BucketSpec.EVERYTHING;
import static dev.respite.internal.rules.ReplyField.header;
import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.STOP;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.SECONDS;

import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.Exchange;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.RuleSpec.Trait;
import dev.respite.internal.rules.TableBuilder;
import java.util.regex.Pattern;

/** Discord. The body outranks the bucket's headers. Source: discord.com/developers/docs/topics/rate-limits. */
public final class Discord {
    private static final ReplyField CODE = json("code");
    private static final ReplyField RETRY_AFTER = json("retry_after");
    private static final ReplyField REMAINING = header("x-ratelimit-remaining");
    private static final ReplyField RESET_AFTER = header("x-ratelimit-reset-after");
    private static final Condition IS_GLOBAL = json("global")
            .is("true")
            .or(header("x-ratelimit-global").is("true"))
            .or(header("x-ratelimit-scope").is("global"));

    private static final Condition IN_MILLIS = new Condition(Discord::isInMillis, RETRY_AFTER);

    private static final Condition IS_SHARED = header("x-ratelimit-scope").is("shared");
    private static final Condition INVALID =
            new Condition(x -> x.status() == 401 || x.status() == 403 || (x.status() == 429 && !IS_SHARED.holds(x)));

    /** Cloudflare's error 1015, as plain text or as a page. */
    private static final Pattern ERROR_1015 =
            Pattern.compile("(?i)error code: 1015|\\berror(\\s|<[^<>]*+>){1,16}1015\\b");

    private static final Condition BANNED =
            RETRY_AFTER.isPresent().negate().and(CODE.is(0).or(Condition.text(16 * 1024, ERROR_1015.asPredicate())));

    public static final PlatformSpec TABLE = new TableBuilder("discord")
            .hosts("discord.com/api/", "*.discord.com/api/", "discordapp.com/api/", "*.discordapp.com/api/")
            .ignoring("api|v\\d+")
            .routes(
                    "/channels/{channel}/messages/:id/reactions/:emoji/**",
                    "/channels/{channel}/**",
                    "/guilds/templates/:code",
                    "/guilds/{guild}/**",
                    "/webhooks/{webhook}/{secret}/**",
                    "/webhooks/{webhook}",
                    "/interactions/{id}/:token/**",
                    "/invites/:code")
            .learning(DiscordBuckets::learnBucket)
            .rules(
                    RuleSpec.cap("discord.daily-commands")
                            .when(CODE.is(30034))
                            .blocks(DiscordBuckets.GUILD_COMMANDS)
                            .until(RETRY_AFTER.in(SECONDS)),
                    RuleSpec.lookAlike("discord.cloudflare-block").when(CODE.is(40333)),
                    // The ban is on the IP address, and every 429 counts towards the next one.
                    RuleSpec.of("discord.ban", STOP)
                            .status(429)
                            .when(BANNED)
                            .blocks(EVERYTHING.appWide())
                            .guessing(ofMinutes(10)),
                    inMillis("global-in-millis").when(IS_GLOBAL).blocks(GLOBAL),
                    inMillis("route-in-millis"),
                    throttle("global").status(429).when(IS_GLOBAL).blocks(GLOBAL),
                    // Slow mode is each user's own, whatever the scope says.
                    throttle("shared")
                            .status(429)
                            .when(IS_SHARED
                                    .and(Condition.in(RESOURCE))
                                    .and(CODE.is(20016).negate()))
                            .blocks(RESOURCE),
                    throttle("resource").when(CODE.is(20016, 20022, 20028, 20029, 30046, 40062)),
                    // Each 403 counts towards the ban.
                    throttle("direct-messages").when(CODE.is(40003)).guessing(ofMinutes(1)),
                    throttle("route").status(429).when(RETRY_AFTER.isPresent()))
            .window(
                    WAIT,
                    BudgetSpec.reported(
                                    "bucket",
                                    header("x-ratelimit-limit"),
                                    REMAINING,
                                    RESET_AFTER
                                            .in(SECONDS)
                                            .or(header("x-ratelimit-reset").instant()))
                            .when(REMAINING.isPresent())
                            .per(JOINED))
            .budgets(
                    BudgetSpec.sliding("global", 50, ofSeconds(1)).per(GLOBAL).perRequest(),
                    // The ban comes at 10,000. The rest is left for requests from this address that no guard sees.
                    BudgetSpec.sliding("invalid-requests", 9_900, ofMinutes(10))
                            .per(EVERYTHING.appWide())
                            .perRequest()
                            .countingOnly(INVALID))
            .build();

    private Discord() {}

    /** Retry-After may be the bucket's 1 s while the body has the real 19 minutes, so the longer counts. */
    private static RuleSpec throttle(String id) {
        return RuleSpec.of("discord." + id, WAIT).until(RETRY_AFTER.in(SECONDS)).with(Trait.AT_LEAST_OWN_TIME);
    }

    private static RuleSpec inMillis(String id) {
        return RuleSpec.of("discord." + id, WAIT)
                .status(429)
                .when(IN_MILLIS)
                .until(RETRY_AFTER.in(MILLIS))
                .with(Trait.OWN_TIME);
    }

    /** Versions 6 and 7 give whole milliseconds, in Retry-After too. An unversioned URL may get either unit. */
    private static boolean isInMillis(Exchange x) {
        double wait = RETRY_AFTER.number(x);
        double againstReset = wait / RESET_AFTER.number(x);
        String path = String.valueOf(x.call().uri().getRawPath());
        if (Double.isNaN(wait)
                || String.valueOf(RETRY_AFTER.text(x)).contains(".")
                || Math.abs(againstReset - 1) < 0.5) {
            return false;
        }
        if (path.startsWith("/api/v")) {
            return path.startsWith("/api/v6/") || path.startsWith("/api/v7/");
        }
        // A long wait in whole seconds is a round number of minutes.
        return Math.abs(againstReset / 1000 - 1) < 0.5 || (wait >= 1000 && wait % 60 != 0);
    }
}
