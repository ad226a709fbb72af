package dev.respite.internal.platforms;

import static dev.respite.internal.rules.BucketSpec.ROUTE;
import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;

import dev.respite.internal.parse.Quota;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.Exchange;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Bluesky and other AT Protocol servers, each of which counts for itself. A reply reports only one of the call's
 * buckets, and its policy says which. Source: the rate limiter in github.com/bluesky-social/atproto.
 */
public final class Bluesky {
    private static final ReplyField ERROR = json("error");
    private static final Function<Exchange, List<Quota>> QUOTAS = Bluesky::quotas;

    /** The points of {@code applyWrites} are the sum of its writes, which only the caller knows. */
    private static final Map<String, Integer> POINTS = Map.of(
            "com.atproto.repo.createRecord", 3,
            "com.atproto.repo.putRecord", 2,
            "com.atproto.repo.deleteRecord", 1,
            "com.atproto.repo.applyWrites", 1);

    private static final List<String> BY_ADDRESS = List.of(
            "com.atproto.repo.uploadBlob",
            "com.atproto.server.createAccount",
            "com.atproto.server.deleteAccount",
            "com.atproto.server.resetPassword",
            "com.atproto.sync.getRepo");

    private static final BucketSpec WRITES =
            BucketSpec.group("writes", address -> POINTS.containsKey(address.lastSegment()));
    private static final BucketSpec ALL_BUT_GET_REPO =
            BucketSpec.group("ip", address -> !address.lastSegment().equals("com.atproto.sync.getRepo"));

    public static final PlatformSpec TABLE = new TableBuilder("bluesky")
            .hosts("*/xrpc/")
            .perHost()
            .routes("/xrpc/{method}")
            .rules(RuleSpec.cap("bluesky.video-day").when(ERROR.is("DailyLimitExceeded")))
            .window(WAIT, window("ip", 1).per(ALL_BUT_GET_REPO.appWide()).perRequest())
            .window(
                    WAIT,
                    window("writes", 2).per(WRITES).costing(address -> POINTS.getOrDefault(address.lastSegment(), 1)))
            .window(WAIT, window("ip-method", 2).per(ROUTE.appWide()).perRequest())
            .window(WAIT, window("method", 2).perRequest())
            // A proxied call carries the headers of the proxy's own, healthy bucket.
            .rules(RuleSpec.of("bluesky.upstream", WAIT).status(429).when(ERROR.is("RateLimitExceeded")))
            .build();

    private Bluesky() {}

    private static List<Quota> quotas(Exchange x) {
        return Quota.separate(x.reply().headers());
    }

    /** With two slots, a day's policy is counted beside a shorter one. */
    private static BudgetSpec window(String name, int slots) {
        return BudgetSpec.reported(name, slots, List.of("ratelimit-remaining"), List.of("ratelimit-reset"), x -> {
            List<Quota> quotas = x.once(QUOTAS);
            if (quotas.isEmpty()
                    || !name.equals(bucket(quotas.get(0), x.address().lastSegment()))) {
                return List.of();
            }
            Quota quota = quotas.get(0);
            // The reset is a Unix time, rounded down.
            long resetAt = x.at((quota.reset() + 1) * 1000);
            int slot = quota.window() >= 86_400 ? 1 : 0;
            return Reading.window(x, slot, quota.limit(), quota.remaining(), resetAt, false, quota.window());
        });
    }

    private static String bucket(Quota quota, String method) {
        boolean write = POINTS.containsKey(method);
        // Write points are counted by the hour and the day, so five minutes on a write is the address's limit.
        if ((quota.limit() == 3000 && !(quota.window() > 300)) || (write && quota.window() == 300)) {
            return "ip";
        }
        return write ? "writes" : BY_ADDRESS.contains(method) ? "ip-method" : "method";
    }
}
