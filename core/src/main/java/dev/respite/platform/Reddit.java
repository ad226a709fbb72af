package dev.respite.platform;

import static dev.respite.platform.Bucket.EVERYTHING;
import static dev.respite.platform.Kind.WAIT;
import static java.time.temporal.ChronoUnit.SECONDS;

/** Reddit. It does not say whether the client or the user is counted. Source: github.com/praw-dev/prawcore. */
final class Reddit {
    private static final Field ERRORS = Field.json("json.errors");
    private static final Field WAIT_SECONDS = Field.json("json.ratelimit");

    /** A refused post comes back as 200. */
    private static final Signal REFUSED_POST = ERRORS.satisfies("RATELIMIT"::equals);

    private static final Budget WINDOW = Budget.reported(
            "window",
            null,
            Field.header("x-ratelimit-remaining"),
            Field.header("x-ratelimit-reset").in(SECONDS).roundedDown());

    static final Platform PLATFORM = Platform.builder("reddit")
            .hosts("oauth.reddit.com", "www.reddit.com", "api.reddit.com", "old.reddit.com", "reddit.com")
            .routes(
                    "/r/:name/comments/:id/:title/**",
                    "/r/:name/**",
                    "/user/:name/**",
                    "/u/:name/**",
                    "/comments/:id/**")
            .successOpensWith("json")
            .rules(
                    Rule.of("reddit.posting", WAIT)
                            .alsoInSuccess()
                            .when(REFUSED_POST.and(WAIT_SECONDS.isAbove(0)))
                            .until(WAIT_SECONDS.in(SECONDS)),
                    Rule.of("reddit.posting-in-words", WAIT)
                            .alsoInSuccess()
                            .when(REFUSED_POST)
                            .until(ERRORS.inWords(true)))
            .window(WAIT, WINDOW.per(EVERYTHING))
            .build();

    private Reddit() {}
}
