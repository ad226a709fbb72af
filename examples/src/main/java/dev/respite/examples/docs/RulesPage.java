package dev.respite.examples.docs;

import dev.respite.platform.Bucket;
import dev.respite.platform.Budget;
import dev.respite.platform.Field;
import dev.respite.platform.Kind;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.platform.Rule;
import dev.respite.platform.Timing;
import java.time.Duration;

/** The snippets of docs/rules.md. */
final class RulesPage {
    private RulesPage() {}

    static Platform changed() {
        Platform meta = Platforms.META
                .with(Rule.cap("threads.posts")
                        .when(Field.json("error.error_subcode").is(4279001))
                        .blocks(Bucket.group("threads", "POST /*/threads_publish")))
                .with(Platforms.META.rule("meta.app-limit").guessing(Duration.ofMinutes(20), Duration.ofHours(2)))
                .withoutRule("meta.application-limit");
        return meta;
    }

    static Platform defined() {
        Field remaining = Field.header("x-ratelimit-remaining");
        Timing reset = Field.header("x-ratelimit-reset").instant();
        Budget core = Budget.reported("core", Field.header("x-ratelimit-limit"), remaining, reset);

        Platform github = Platform.builder("github")
                .hosts("api.github.com")
                .routes("/repos/:owner/:repo/**")
                .rules(Rule.of("github.primary", Kind.WAIT)
                        .status(403, 429)
                        .when(remaining.is(0))
                        .blocks(Bucket.EVERYTHING)
                        .until(reset))
                .window(Kind.WAIT, core.per(Bucket.EVERYTHING))
                .build();
        return github;
    }

    static Platform targeted() {
        Bucket room = Bucket.group("messages", "POST /rooms/:room/messages", "POST /send")
                .byTarget("room");
        Platform chat = Platforms.HTTP
                .with(Budget.sliding("room", 20, Duration.ofMinutes(1)).per(room))
                .with(Rule.of("logins", Kind.WAIT).status(423).blocks(Bucket.ROUTE.byLogin("email")));
        return chat;
    }
}
