package dev.respite.internal.platforms;

import static dev.respite.internal.platforms.LowestOnly.mayHaveCounted;
import static dev.respite.internal.rules.BucketSpec.EVERYTHING;
import static dev.respite.internal.rules.BucketSpec.group;
import static dev.respite.internal.rules.ReplyField.header;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import dev.respite.internal.parse.Times;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.EndTime;
import dev.respite.internal.rules.Exchange;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.TableBuilder;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * Mastodon and compatible servers, each of which counts for itself. One set of headers shows whichever of the call's
 * limits has the least left, without naming it. Source: {@code rack_attack.rb}, {@code rate_limiter.rb} and {@code
 * rate_limit_headers.rb} in github.com/mastodon/mastodon.
 */
public final class Mastodon {
    /** A published limit. Its windows start at the multiples of their length since 1970. */
    private record Throttle(String name, int size, Duration length, BucketSpec bucket) {}

    private static final ReplyField LIMIT = header("x-ratelimit-limit");
    private static final ReplyField REMAINING = header("x-ratelimit-remaining");
    private static final ReplyField RESET_TEXT = header("x-ratelimit-reset");

    /** An ISO date, which takes longer to parse than all the rest of a reply. */
    private static final EndTime RESET = RESET_TEXT.instant().once();

    private static final Function<Exchange, String> SHOWN = Mastodon::budgetShown;

    /** The general limit counts a call first. One that it refuses, or a post that is invalid, spends no other. */
    private static final Condition NOT_TURNED_AWAY = new Condition(x -> x.status() / 100 != 4);

    private static final List<String> PAGE_PARAMETERS = List.of("page", "min_id", "max_id", "since_id");

    /** The budget of a limit that the table does not know, which is taken as the route's own. */
    private static final String ENDPOINT = "endpoint";

    private static final Throttle GENERAL = new Throttle("general", 300, ofMinutes(5), EVERYTHING);

    private static final List<Throttle> OF_SOME_CALLS = List.of(
            ofAccount(
                    "posts",
                    300,
                    ofHours(3),
                    "POST /api/v1/statuses",
                    "POST /api/v1/statuses/:id/reblog",
                    "PUT /api/v1/statuses/:id",
                    "PATCH /api/v1/statuses/:id"),
            ofAccount(
                    "deletes", 30, ofMinutes(30), "DELETE /api/v1/statuses/:id", "POST /api/v1/statuses/:id/unreblog"),
            ofAccount("media", 30, ofMinutes(30), "POST /api/:version/media"),
            ofAccount("follows", 400, ofDays(1), "POST /api/v1/accounts/:id/follow", "POST /api/v1/tags/:name/follow"),
            ofAccount("reports", 400, ofDays(1), "POST /api/v1/reports"),
            ofAddress("sign-ups", 5, ofMinutes(30), "POST /api/v1/accounts"),
            ofAddress("apps", 5, ofMinutes(10), "POST /api/v1/apps"),
            new Throttle(
                    "paging",
                    300,
                    ofMinutes(15),
                    group("paging", address -> PAGE_PARAMETERS.stream().anyMatch(address::hasParameter))));

    public static final PlatformSpec TABLE = table();

    private Mastodon() {}

    private static Throttle ofAccount(String name, int size, Duration length, String... routes) {
        return new Throttle(name, size, length, group(name, routes));
    }

    private static Throttle ofAddress(String name, int size, Duration length, String route) {
        return new Throttle(name, size, length, group(name, route).appWide());
    }

    private static PlatformSpec table() {
        TableBuilder table = new TableBuilder("mastodon")
                .hosts("mastodon.*/api/", "mstdn.*/api/")
                .perHost()
                .routes("/api/v1/timelines/tag/:name", "/api/v1/tags/:name/**")
                .window(WAIT, published(GENERAL));
        OF_SOME_CALLS.forEach(throttle -> table.window(WAIT, published(throttle)));
        return table.window(WAIT, window(ENDPOINT)).build();
    }

    private static BudgetSpec published(Throttle throttle) {
        Condition counted = mayHaveCounted(REMAINING, x -> throttle.size);
        return window(throttle.name)
                .per(throttle.bucket)
                .documented(throttle.size, throttle.length)
                .aligned()
                .countingOnly(throttle.equals(GENERAL) ? counted : counted.and(NOT_TURNED_AWAY));
    }

    private static BudgetSpec window(String name) {
        return BudgetSpec.reported(name, LIMIT, REMAINING, RESET).when(new Condition(x -> name.equals(x.once(SHOWN))));
    }

    /**
     * The budget that a reply's headers belong to. Three limits are 300, and the reset tells them apart: on a post,
     * 13:05 is no multiple of 3 hours, and so ends the general 5 minutes. At 14:58, a reset of 15:00 may end either, and
     * is taken as the one that holds fewer calls back.
     */
    private static String budgetShown(Exchange x) {
        double size = LIMIT.number(x);
        long reset = RESET.until(x);
        boolean endsSoon = reset <= x.now() + GENERAL.length.toMillis() + Times.TOLERATED_SKEW;
        // A user may make 1,500 calls over all of their tokens.
        boolean mayBeGeneral = endsSoon && (size == GENERAL.size || size == 1500);
        for (Throttle throttle : OF_SOME_CALLS) {
            // A window that is longer than the general one is the call's own, even if the server has changed its size.
            if (x.route().nameOf(throttle.bucket) != null
                    && (!endsSoon || (size == throttle.size && (!mayBeGeneral || endsWindowOf(throttle, x))))) {
                return throttle.name;
            }
        }
        return mayBeGeneral ? GENERAL.name : ENDPOINT;
    }

    /** By the server's own clock. Its resets keep the fraction of the second in which it answered. */
    private static boolean endsWindowOf(Throttle throttle, Exchange x) {
        String reset = RESET_TEXT.text(x);
        return reset != null && Times.instant(reset, x.now()) % throttle.length.toMillis() < 1000;
    }
}
