package dev.respite.internal.platforms;

import static dev.respite.internal.rules.BucketSpec.ROUTE;
import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofMinutes;
import static java.time.ZoneOffset.UTC;

import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.CommonRules;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.EndTime;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.RuleSpec.Trait;
import dev.respite.internal.rules.TableBuilder;
import java.util.regex.Pattern;

/**
 * LinkedIn. Limits are for a resource and a UTC day, and only the message says whose was met. Source:
 * learn.microsoft.com/en-us/linkedin/shared/api-guide/concepts/rate-limits; the wordings come from reports.
 */
public final class LinkedIn {
    private static final ReplyField MESSAGE = json("message");
    private static final EndTime MIDNIGHT = EndTime.midnight(UTC);

    /** Some word other than DAY stands where the window goes: after the owner, if there is one, and before "limit". */
    private static final Condition NAMES_WINDOW =
            MESSAGE.inLowerCase(Pattern.compile("throttle (?:application\\w* |member )?+(?!day )\\w+ limit")
                    .asPredicate());

    public static final PlatformSpec TABLE = new TableBuilder("linkedin")
            .hosts("api.linkedin.com")
            .rules(
                    rule("data-volume", "data request limit").guessing(ofMinutes(5)),
                    rule("comments", "Comment create throttled").guessing(ofMinutes(1)),
                    rule("organization-posts", "Organization post creation limit")
                            .until(MIDNIGHT),
                    // Also APPLICATION_AND_MEMBER DAY, which in spite of its prefix is one member's limit.
                    rule("member-day", "MEMBER DAY").until(MIDNIGHT),
                    rule("app-day", "APPLICATION DAY").blocks(ROUTE.appWide()).until(MIDNIGHT),
                    rule("app-short", "throttle APPLICATION ")
                            .when(NAMES_WINDOW)
                            .blocks(ROUTE.appWide()),
                    rule("member-short", "throttle").when(NAMES_WINDOW),
                    rule("resource-day", "Resource level throttle")
                            .until(MIDNIGHT)
                            .ownerUnclear(),
                    // It may be infrastructure protection, which passes by itself.
                    CommonRules.unexplained("linkedin")
                            .until(MIDNIGHT)
                            .with(Trait.PROBE_FIRST)
                            .ownerUnclear())
            .budgets( // The quotas of the Community Management API's development tier, the smallest that are published.
                    BudgetSpec.daily("app-day", UTC).assuming(500).per(ROUTE.appWide()),
                    BudgetSpec.daily("member-day", UTC).assuming(100))
            .build();

    private LinkedIn() {}

    private static RuleSpec rule(String id, String words) {
        return RuleSpec.of("linkedin." + id, WAIT).status(429).when(MESSAGE.contains(words));
    }
}
