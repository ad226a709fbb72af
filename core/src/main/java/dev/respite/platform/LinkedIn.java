package dev.respite.platform;

import static dev.respite.platform.Bucket.ROUTE;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofMinutes;
import static java.time.ZoneOffset.UTC;

import dev.respite.platform.Rule.Trait;
import java.util.regex.Pattern;

/**
 * LinkedIn. Limits are for a resource and a UTC day, and only the message says whose was met. Source:
 * learn.microsoft.com/en-us/linkedin/shared/api-guide/concepts/rate-limits; the wordings come from reports.
 */
final class LinkedIn {
    private static final Field MESSAGE = Field.json("message");
    private static final Timing MIDNIGHT = Timing.midnight(UTC);

    /** Some word other than DAY stands where the window goes: after the owner, if there is one, and before "limit". */
    private static final Signal NAMES_WINDOW =
            MESSAGE.inLowerCase(Pattern.compile("throttle (?:application\\w* |member )?+(?!day )\\w+ limit")
                    .asPredicate());

    static final Platform PLATFORM = Platform.builder("linkedin")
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
                    Http.unexplained("linkedin")
                            .until(MIDNIGHT)
                            .with(Trait.PROBE_FIRST)
                            .ownerUnclear())
            .budgets(Budget.daily("app-day", UTC).per(ROUTE.appWide()), Budget.daily("member-day", UTC))
            .build();

    private LinkedIn() {}

    private static Rule rule(String id, String words) {
        return Rule.of("linkedin." + id, WAIT).status(429).when(MESSAGE.contains(words));
    }
}
