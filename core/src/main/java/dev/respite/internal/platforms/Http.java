package dev.respite.internal.platforms;

import static dev.respite.platform.Kind.WAIT;

import dev.respite.internal.parse.Quota;
import dev.respite.internal.parse.Times;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.CommonRules;
import dev.respite.internal.rules.Exchange;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;
import java.util.ArrayList;
import java.util.List;

/** Plain HTTP: {@code Retry-After} and the IETF RateLimit fields. Neither says who is counted, so it is the route. */
public final class Http {
    /** A server may enforce several policies at once. Those under a minute, an hour and a day are counted apart. */
    private static final int SLOTS = 4;

    public static final PlatformSpec TABLE = new TableBuilder("http")
            .perHost()
            .mergingRoutes()
            .routes("/api/webhooks/{id}/:token/**", "/api/*/webhooks/{id}/:token/**")
            .window(
                    WAIT,
                    BudgetSpec.reported(
                            "ratelimit",
                            SLOTS,
                            List.of("ratelimit", "ratelimit-remaining"),
                            List.of("ratelimit-reset"),
                            Http::read))
            .rules(
                    RuleSpec.of("http.retry-after", WAIT)
                            .status(429)
                            .when(CommonRules.RETRY_AFTER)
                            .with(RuleSpec.Trait.UNEXPLAINED)
                            .mayBeWholeAccount(BucketSpec.ROUTE),
                    CommonRules.unexplained("http").mayBeWholeAccount(BucketSpec.ROUTE))
            .build();

    private Http() {}

    private static List<Reading> read(Exchange x) {
        List<Quota> quotas = Quota.ietf(x.reply().headers());
        List<Reading> readings = new ArrayList<>();
        for (int i = 0; i < quotas.size(); i++) {
            Quota quota = quotas.get(i);
            long delta = Times.after(quota.reset() * 1000, x.now());
            long resetAt = delta != Times.NONE ? delta : x.at(quota.reset() * 1000);
            int slot = Double.isNaN(quota.window()) ? Math.min(i, SLOTS - 1) : slot(quota.window());
            readings.addAll(Reading.window(
                    x, slot, quota.limit(), quota.remaining(), resetAt, delta != Times.NONE, quota.window()));
        }
        return readings;
    }

    private static int slot(double seconds) {
        return seconds < 60 ? 0 : seconds < 3600 ? 1 : seconds < 86_400 ? 2 : 3;
    }
}
