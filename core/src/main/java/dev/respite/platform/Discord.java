package dev.respite.platform;

import static dev.respite.platform.Bucket.EVERYTHING;
import static dev.respite.platform.Kind.STOP;
import static dev.respite.platform.Kind.WAIT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.SECONDS;

import dev.respite.platform.Rule.Trait;
import java.io.IOException;
import java.io.InputStream;

/** Discord. The body outranks the bucket's headers. Source: discord.com/developers/docs/topics/rate-limits. */
final class Discord {
    private static final Field CODE = Field.json("code");
    private static final Field RETRY_AFTER = Field.json("retry_after");
    private static final Field REMAINING = Field.header("x-ratelimit-remaining");
    private static final Field RESET_AFTER = Field.header("x-ratelimit-reset-after");
    private static final Signal GLOBAL = Field.json("global")
            .is("true")
            .or(Field.header("x-ratelimit-global").is("true"))
            .or(Field.header("x-ratelimit-scope").is("global"));

    private static final Signal IN_MILLIS = new Signal(Discord::isInMillis, RETRY_AFTER);

    private static final Signal BANNED =
            CODE.is(0).and(RETRY_AFTER.isPresent().negate()).or(new Signal(Discord::isCloudflareBan));

    static final Platform PLATFORM = Platform.builder("discord")
            .hosts("discord.com/api/", "*.discord.com/api/", "discordapp.com/api/", "*.discordapp.com/api/")
            .ignoring("api|v\\d+")
            .routes(
                    "/channels/{channel}/messages/:id/reactions/:emoji/**",
                    "/channels/{channel}/**",
                    "/guilds/templates/:code",
                    "/guilds/{guild}/**",
                    "/webhooks/{webhook}/:token/**",
                    "/webhooks/{webhook}",
                    "/interactions/{id}/:token/**",
                    "/invites/:code")
            .rules(
                    Rule.cap("discord.daily-commands").when(CODE.is(30034)).until(RETRY_AFTER.in(SECONDS)),
                    Rule.lookAlike("discord.cloudflare-block").when(CODE.is(40333)),
                    // The ban is on the IP address, and every 429 counts towards the next one.
                    Rule.of("discord.ban", STOP)
                            .status(429)
                            .when(BANNED)
                            .blocks(EVERYTHING.appWide())
                            .guessing(ofMinutes(10)),
                    inMillis("global-in-millis").when(GLOBAL).blocks(EVERYTHING),
                    inMillis("route-in-millis"),
                    Rule.of("discord.global", WAIT)
                            .status(429)
                            .when(GLOBAL)
                            .blocks(EVERYTHING)
                            .until(RETRY_AFTER.in(SECONDS)),
                    Rule.of("discord.resource", WAIT)
                            .when(CODE.is(20016, 20028, 20029, 30046, 40062))
                            .until(RETRY_AFTER.in(SECONDS)),
                    Rule.of("discord.route", WAIT)
                            .status(429)
                            .when(RETRY_AFTER.isPresent())
                            .until(RETRY_AFTER.in(SECONDS)))
            .window(
                    WAIT,
                    Budget.reported(
                                    "bucket",
                                    Field.header("x-ratelimit-limit"),
                                    REMAINING,
                                    RESET_AFTER
                                            .in(SECONDS)
                                            .or(Field.header("x-ratelimit-reset")
                                                    .instant()))
                            .when(REMAINING.isPresent()))
            .build();

    private Discord() {}

    private static Rule inMillis(String id) {
        return Rule.of("discord." + id, WAIT)
                .status(429)
                .when(IN_MILLIS)
                .until(RETRY_AFTER.in(MILLIS))
                .with(Trait.OWN_TIME);
    }

    /** Versions 6 and 7 give whole milliseconds, in Retry-After too. An unversioned URL may get either unit. */
    private static boolean isInMillis(Exchange x) {
        double wait = RETRY_AFTER.number(x);
        double againstReset = wait / RESET_AFTER.number(x);
        String path = String.valueOf(x.call.uri().getRawPath());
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

    private static boolean isCloudflareBan(Exchange x) {
        try (InputStream body = x.reply.open(1024)) {
            return new String(body.readNBytes(64), UTF_8).strip().startsWith("error code: 1015");
        } catch (IOException | RuntimeException unreadable) {
            return false;
        }
    }
}
