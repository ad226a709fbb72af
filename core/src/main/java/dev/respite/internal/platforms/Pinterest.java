package dev.respite.internal.platforms;

import static dev.respite.internal.platforms.PinterestCategories.CATEGORY;
import static dev.respite.internal.rules.BucketSpec.EVERYTHING;
import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;

import dev.respite.internal.parse.Quota;
import dev.respite.internal.parse.Times;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.Exchange;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;
import java.util.List;
import java.util.function.Function;

/**
 * Pinterest v5. Standard access is counted for each user, by the second and by category and minute. Trial access is
 * counted for the whole app, by the day. Source: developers.pinterest.com/docs/reference/rate-limits.
 */
public final class Pinterest {
    private static final ReplyField MESSAGE = json("message");
    private static final Function<Exchange, List<Quota>> QUOTAS = Pinterest::quotas;

    public static final PlatformSpec TABLE = new TableBuilder("pinterest")
            .hosts("api.pinterest.com", "api-sandbox.pinterest.com")
            .rules(RuleSpec.of("pinterest.wait-in-message", WAIT)
                    .status(429)
                    .when(MESSAGE.contains("retry after"))
                    .until(MESSAGE.inWords(false)))
            .window(WAIT, window("day").per(CATEGORY.appWide()))
            .window(WAIT, window("minute").per(CATEGORY))
            .window(WAIT, window("second").per(EVERYTHING))
            .build();

    private Pinterest() {}

    private static List<Quota> quotas(Exchange x) {
        return Quota.prefixed(x.reply().headers());
    }

    private static BudgetSpec window(String name) {
        return BudgetSpec.reported(name, 1, List.of("x-ratelimit-remaining"), List.of("x-ratelimit-reset"), x -> {
            // Where policies share a limit, the longest has the narrowest scope.
            Quota quota = null;
            for (Quota each : x.once(QUOTAS)) {
                quota = quota == null || each.window() > quota.window() ? each : quota;
            }
            if (quota == null || !name.equals(period(quota))) {
                return List.of();
            }
            long resetAt = Times.after(quota.reset() * 1000, x.now());
            return Reading.window(x, 0, quota.limit(), quota.remaining(), resetAt, true, quota.window());
        });
    }

    private static String period(Quota quota) {
        if (quota.window() > 3600 || (quota.reset() > 61 && !(quota.window() >= quota.reset()))) {
            return "day";
        }
        return quota.window() == 1 && quota.reset() <= 1 ? "second" : "minute";
    }
}
