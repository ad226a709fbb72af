package dev.respite.platform;

import static dev.respite.platform.Kind.WAIT;
import static java.time.temporal.ChronoUnit.SECONDS;

/**
 * The Telegram Bot API. A refusal does not say whether one chat or the whole bot is limited, so it blocks the bot's
 * method. Source: github.com/tdlib/telegram-bot-api.
 */
final class Telegram {
    private static final Field RETRY_AFTER = Field.json("parameters.retry_after");

    static final Platform PLATFORM = Platform.builder("telegram")
            .hosts("api.telegram.org")
            .routes("/file/{secret}/:folder/:file", "/file/{secret}/**", "/{secret}/**")
            .rules(Rule.of("telegram.flood", WAIT)
                    .status(429)
                    .when(RETRY_AFTER.isPresent().or(Http.RETRY_AFTER))
                    .until(RETRY_AFTER.in(SECONDS)))
            .build();

    private Telegram() {}
}
