package dev.respite.internal.rules;

import static dev.respite.platform.Kind.WAIT;

import dev.respite.internal.parse.Times;
import java.util.List;

/** The last rows of every platform's table: what HTTP itself says of 429, 503 and 413. */
public final class CommonRules {
    public static final Condition RETRY_AFTER = new Condition(x -> x.retryAfter() != Times.NONE);

    /** The call may have taken effect: it succeeded, or failed in a way that proves nothing. */
    public static final Condition NOT_REJECTED = new Condition(x -> x.status() / 100 != 4);

    private CommonRules() {}

    static List<RuleSpec> of(String platform) {
        return List.of(
                // A 503 does not prove that a write failed.
                RuleSpec.of("http.unavailable", WAIT)
                        .status(503)
                        .when(RETRY_AFTER)
                        .refusedIf(new Condition(x -> x.call().isRead())),
                // RFC 9110, 15.5.14: with a time, "too large" is temporary.
                RuleSpec.of("http.too-large-for-now", WAIT).status(413).when(RETRY_AFTER),
                unexplained(platform));
    }

    public static RuleSpec unexplained(String platform) {
        return RuleSpec.of(platform + ".unexplained-429", WAIT).status(429).with(RuleSpec.Trait.UNEXPLAINED);
    }
}
