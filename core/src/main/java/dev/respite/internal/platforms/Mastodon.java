package dev.respite.internal.platforms;

import static dev.respite.internal.rules.BucketSpec.EVERYTHING;
import static dev.respite.internal.rules.ReplyField.header;
import static dev.respite.platform.Kind.WAIT;

import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.EndTime;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.TableBuilder;
import java.util.List;

/**
 * Mastodon and compatible servers, each of which counts for itself. One set of headers serves every limit. Source:
 * docs.joinmastodon.org/api/rate-limits.
 */
public final class Mastodon {
    private static final ReplyField LIMIT = header("x-ratelimit-limit");
    private static final ReplyField REMAINING = header("x-ratelimit-remaining");
    /** An ISO date, which takes longer to parse than all the rest of a reply. */
    private static final EndTime RESET = header("x-ratelimit-reset").instant().once();

    private static final List<String> PAGE_PARAMETERS = List.of("page", "min_id", "max_id", "since_id");
    private static final BucketSpec PAGES =
            BucketSpec.group("paging", address -> PAGE_PARAMETERS.stream().anyMatch(address::hasParameter));

    /** Paging and posting have limits of 300 too, over longer windows. */
    private static final Condition PAGING =
            LIMIT.is(300).and(new Condition(x -> x.route().nameOf(PAGES) != null));

    private static final Condition GENERAL = LIMIT.is(1500)
            .or(LIMIT.is(300)
                    .and(PAGING.or(Condition.route("POST /api/v1/statuses")).negate()))
            .and(new Condition(x -> RESET.until(x) <= x.now() + 302_000));

    public static final PlatformSpec TABLE = new TableBuilder("mastodon")
            .hosts("mastodon.*/api/", "mstdn.*/api/")
            .perHost()
            .routes("/api/v1/timelines/tag/:name", "/api/v1/tags/:name/**")
            .window(
                    WAIT,
                    BudgetSpec.reported("general", LIMIT, REMAINING, RESET)
                            .when(GENERAL)
                            .per(EVERYTHING))
            .window(
                    WAIT,
                    BudgetSpec.reported("paging", LIMIT, REMAINING, RESET)
                            .when(PAGING)
                            .per(PAGES))
            .window(
                    WAIT,
                    BudgetSpec.reported("endpoint", LIMIT, REMAINING, RESET)
                            .when(GENERAL.or(PAGING).negate()))
            .build();

    private Mastodon() {}
}
