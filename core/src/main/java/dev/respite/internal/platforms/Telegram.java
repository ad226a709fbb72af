package dev.respite.internal.platforms;

import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;
import static java.time.temporal.ChronoUnit.SECONDS;

import dev.respite.internal.rules.CommonRules;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;

/**
 * The Telegram Bot API. A refusal does not say whether one chat or the whole bot is limited, so it blocks the bot's
 * method. Source: github.com/tdlib/telegram-bot-api.
 */
public final class Telegram {
    private static final ReplyField RETRY_AFTER = json("parameters.retry_after");

    public static final PlatformSpec TABLE = new TableBuilder("telegram")
            .hosts("api.telegram.org")
            .routes("/file/{secret}/:folder/:file", "/file/{secret}/**", "/{secret}/**")
            .rules(RuleSpec.of("telegram.flood", WAIT)
                    .status(429)
                    .when(RETRY_AFTER.isPresent().or(CommonRules.RETRY_AFTER))
                    .until(RETRY_AFTER.in(SECONDS)))
            .build();

    private Telegram() {}
}
