package dev.respite.platform;

import static dev.respite.platform.Bucket.EVERYTHING;
import static dev.respite.platform.Kind.WAIT;

import java.util.List;

/**
 * Mastodon and compatible servers, each of which counts for itself. One set of headers serves every limit. Source:
 * docs.joinmastodon.org/api/rate-limits.
 */
final class Mastodon {
    private static final Field LIMIT = Field.header("x-ratelimit-limit");
    private static final Field REMAINING = Field.header("x-ratelimit-remaining");
    /** An ISO date, which takes longer to parse than all the rest of a reply. */
    private static final Timing RESET =
            Field.header("x-ratelimit-reset").instant().once();

    private static final List<String> PAGE_PARAMETERS = List.of("page", "min_id", "max_id", "since_id");
    private static final Bucket PAGES =
            Bucket.group("paging", address -> PAGE_PARAMETERS.stream().anyMatch(address::hasParameter));

    /** Paging and posting have limits of 300 too, over longer windows. */
    private static final Signal PAGING =
            LIMIT.is(300).and(new Signal(x -> x.route().nameOf(PAGES) != null));

    private static final Signal GENERAL = LIMIT.is(1500)
            .or(LIMIT.is(300)
                    .and(PAGING.or(Signal.route("POST /api/v1/statuses")).negate()))
            .and(new Signal(x -> RESET.until(x) <= x.now + 302_000));

    static final Platform PLATFORM = Platform.builder("mastodon")
            .hosts("mastodon.*/api/", "mstdn.*/api/")
            .perHost()
            .routes("/api/v1/timelines/tag/:name", "/api/v1/tags/:name/**")
            .window(
                    WAIT,
                    Budget.reported("general", LIMIT, REMAINING, RESET)
                            .when(GENERAL)
                            .per(EVERYTHING))
            .window(
                    WAIT,
                    Budget.reported("paging", LIMIT, REMAINING, RESET)
                            .when(PAGING)
                            .per(PAGES))
            .window(
                    WAIT,
                    Budget.reported("endpoint", LIMIT, REMAINING, RESET)
                            .when(GENERAL.or(PAGING).negate()))
            .build();

    private Mastodon() {}
}
