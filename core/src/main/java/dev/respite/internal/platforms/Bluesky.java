package dev.respite.internal.platforms;

import static dev.respite.internal.platforms.LowestOnly.mayHaveCounted;
import static dev.respite.internal.rules.BucketSpec.ROUTE;
import static dev.respite.internal.rules.ReplyField.header;
import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;
import static java.util.Map.entry;

import dev.respite.internal.parse.Quota;
import dev.respite.internal.parse.Tokens;
import dev.respite.internal.rules.Address;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.Exchange;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * Bluesky and other AT Protocol servers. A reply reports only the one of the call's limits that has the least left, and
 * its policy says which. So an account's write points stay unseen for its first 1,000 posts, and are counted from their
 * published size. Source: {@code rate-limits.ts} and the handlers in github.com/bluesky-social/atproto, packages/pds.
 */
public final class Bluesky {
    private static final Duration FIVE_MINUTES = Duration.ofMinutes(5);
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration DAY = Duration.ofDays(1);

    private static final ReplyField ERROR = json("error");
    private static final ReplyField REMAINING = header("ratelimit-remaining");
    private static final Function<Exchange, List<Quota>> QUOTAS = Bluesky::quotas;

    private static final String CREATE_SESSION = "com.atproto.server.createSession";
    private static final String GET_REPO = "com.atproto.sync.getRepo";
    private static final String APPLY_WRITES = "com.atproto.repo.applyWrites";

    /** The points of each method that writes, and of each type of write in a batch. */
    private static final Map<String, Integer> POINTS = Map.ofEntries(
            entry("com.atproto.repo.createRecord", 3),
            entry("com.atproto.repo.putRecord", 2),
            entry("com.atproto.repo.deleteRecord", 1),
            entry(APPLY_WRITES + "#create", 3),
            entry(APPLY_WRITES + "#update", 2),
            entry(APPLY_WRITES + "#delete", 1));

    private static final Map<String, Map<Duration, Integer>> METHODS_BY_ADDRESS = Map.of(
            "com.atproto.server.createAccount", Map.of(FIVE_MINUTES, 100),
            "com.atproto.server.deleteAccount", Map.of(FIVE_MINUTES, 50),
            "com.atproto.server.resetPassword", Map.of(FIVE_MINUTES, 50),
            "com.atproto.server.requestPasswordReset", Map.of(HOUR, 15, DAY, 50),
            "com.atproto.sync.getRepo", Map.of(FIVE_MINUTES, 6000));

    private static final Map<String, Map<Duration, Integer>> METHODS_BY_ACCOUNT = Map.of(
            // By account in release 0.7.3 of the server. 0.5.35 counted these by address.
            "com.atproto.repo.uploadBlob", Map.of(DAY, 1000),
            "com.atproto.identity.updateHandle", Map.of(FIVE_MINUTES, 10, DAY, 50),
            "com.atproto.server.requestAccountDelete", Map.of(HOUR, 5, DAY, 15),
            "com.atproto.server.requestEmailConfirmation", Map.of(HOUR, 5, DAY, 15),
            "com.atproto.server.requestEmailUpdate", Map.of(HOUR, 5, DAY, 15));

    private static final BucketSpec ADDRESS =
            BucketSpec.group("ip", Bluesky::countsForAddress).appWide();

    /** bsky.social passes a write on to the account's own server, which counts it. */
    private static final BucketSpec WRITES =
            BucketSpec.group("writes", Bluesky::isWrite).acrossHosts();

    private static final BucketSpec LOGINS = BucketSpec.group("logins", "/xrpc/" + CREATE_SESSION)
            .byLogin("identifier")
            .appWide();

    private static final BucketSpec METHOD_OF_ADDRESS = BucketSpec.eachOf(METHODS_BY_ADDRESS.keySet().stream()
                    .map(method -> "/xrpc/" + method)
                    .toArray(String[]::new))
            .appWide();

    public static final PlatformSpec TABLE = new TableBuilder("bluesky")
            .hosts("*/xrpc/")
            .perHost()
            .routes("/xrpc/{method}")
            .rules(RuleSpec.cap("bluesky.video-day")
                    .when(ERROR.is("DailyLimitExceeded", "daily_vid_limit_exceeded")
                            .or(json("jobStatus.error").is("daily_vid_limit_exceeded"))))
            .window(WAIT, published("ip", 3000, FIVE_MINUTES).per(ADDRESS).perRequest())
            .window(WAIT, published("writes", 5000, HOUR).per(WRITES).costing(Bluesky::points))
            .window(WAIT, published("writes-day", 35_000, DAY).per(WRITES).costing(Bluesky::points))
            .window(WAIT, published("logins", 30, FIVE_MINUTES).per(LOGINS).perRequest())
            .window(WAIT, published("logins-day", 300, DAY).per(LOGINS).perRequest())
            .window(WAIT, eachMethod("ip-method", METHODS_BY_ADDRESS).per(METHOD_OF_ADDRESS))
            .window(WAIT, eachMethod("method", METHODS_BY_ACCOUNT).per(ROUTE))
            .rules(
                    // Logins carry no token, so a block of their route would lock every user out.
                    RuleSpec.of("bluesky.login-429", WAIT)
                            .status(429)
                            .when(new Condition(Bluesky::isCountedByLogin))
                            .blocks(LOGINS),
                    // A proxied call carries the headers of the proxy's own, healthy bucket.
                    RuleSpec.of("bluesky.upstream", WAIT).status(429).when(ERROR.is("RateLimitExceeded")))
            .build();

    private Bluesky() {}

    private static boolean countsForAddress(Address address) {
        String method = address.lastSegment();
        return address.segments().contains("xrpc") && !method.equals("_health") && !method.equals(GET_REPO);
    }

    private static boolean isWrite(Address address) {
        return POINTS.containsKey(address.lastSegment())
                || address.lastSegment().equals(APPLY_WRITES);
    }

    /** A batch costs the sum of the writes that can be seen in its body. The server takes at most 200. */
    private static int points(Address address) {
        if (!address.lastSegment().equals(APPLY_WRITES)) {
            return POINTS.getOrDefault(address.lastSegment(), 1);
        }
        List<String> types = address.content().jsonValues("writes.$type", 200);
        return Math.max(
                1, types.stream().mapToInt(type -> POINTS.getOrDefault(type, 1)).sum());
    }

    /** Where a login's identifier cannot be seen, an account that the caller named stands for it. */
    private static boolean isCountedByLogin(Exchange x) {
        return x.address().lastSegment().equals(CREATE_SESSION)
                && (x.route().nameOf(LOGINS) != null
                        || !Tokens.isNamedAccount(x.call().account()));
    }

    private static BudgetSpec published(String name, long size, Duration length) {
        return window(name, 1, quota -> 0).documented(size, length).countingOnly(mayHaveCounted(REMAINING, x -> size));
    }

    /** The limits that single methods have, with a slot for each length of window. */
    private static BudgetSpec eachMethod(String name, Map<String, Map<Duration, Integer>> sizes) {
        BudgetSpec budget = window(name, 3, quota -> lasts(quota, DAY) ? 2 : lasts(quota, HOUR) ? 1 : 0);
        for (Duration length : List.of(FIVE_MINUTES, HOUR, DAY)) {
            budget = budget.documented(
                    route -> sizes.getOrDefault(route.substring(route.lastIndexOf('/') + 1), Map.of())
                            .getOrDefault(length, 0),
                    length);
        }
        return budget.perRequest().countingOnly(mayHaveCounted(REMAINING, x -> {
            Map<Duration, Integer> ofMethod = sizes.get(x.address().lastSegment());
            return ofMethod == null ? Long.MAX_VALUE : Collections.min(ofMethod.values());
        }));
    }

    private static BudgetSpec window(String name, int slots, ToIntFunction<Quota> slotOf) {
        return BudgetSpec.reported(name, slots, List.of("ratelimit-remaining"), List.of("ratelimit-reset"), x -> {
            List<Quota> quotas = x.once(QUOTAS);
            if (quotas.isEmpty() || !name.equals(budgetOf(quotas.get(0), x))) {
                return List.of();
            }
            Quota quota = quotas.get(0);
            // The reset is a Unix time, rounded down.
            long resetAt = x.at((quota.reset() + 1) * 1000);
            return Reading.window(
                    x, slotOf.applyAsInt(quota), quota.limit(), quota.remaining(), resetAt, false, quota.window());
        });
    }

    private static List<Quota> quotas(Exchange x) {
        return Quota.separate(x.reply().headers());
    }

    /** The budget that a reply's quota belongs to. */
    private static String budgetOf(Quota quota, Exchange x) {
        boolean write = isWrite(x.address());
        // Write points are counted by the hour and the day, so five minutes on a write is the address's limit.
        if ((quota.limit() == 3000 && !(quota.window() > 300)) || (write && quota.window() == 300)) {
            return "ip";
        }
        if (write) {
            return lasts(quota, DAY) ? "writes-day" : "writes";
        }
        if (isCountedByLogin(x)) {
            return lasts(quota, DAY) ? "logins-day" : "logins";
        }
        return METHODS_BY_ADDRESS.containsKey(x.address().lastSegment()) ? "ip-method" : "method";
    }

    private static boolean lasts(Quota quota, Duration atLeast) {
        return quota.window() >= atLeast.toSeconds();
    }
}
