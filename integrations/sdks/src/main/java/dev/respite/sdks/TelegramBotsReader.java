package dev.respite.sdks;

import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.telegram.telegrambots.meta.api.objects.ResponseParameters;
import org.telegram.telegrambots.meta.exceptions.TelegramApiRequestException;

/** The TelegramBots library. Its results keep nothing of the reply, so only its exception is read. */
final class TelegramBotsReader implements ReplyReader {
    /** The message names the request's class, which is the Bot API's method with a capital. */
    private static final Pattern REQUEST = Pattern.compile("Error executing \\S*\\.(\\w)(\\w*) query");

    @Override
    public @Nullable Reply read(Object outcome) {
        if (!(outcome instanceof TelegramApiRequestException failure) || failure.getErrorCode() == null) {
            return null;
        }
        Matcher request = REQUEST.matcher(String.valueOf(failure.getMessage()));
        ResponseParameters parameters = failure.getParameters();
        return TelegramErrors.of(
                failure.getErrorCode(),
                failure.getApiResponse(),
                parameters == null ? null : parameters.getRetryAfter(),
                request.lookingAt() ? request.group(1).toLowerCase(Locale.ROOT) + request.group(2) : null);
    }
}
