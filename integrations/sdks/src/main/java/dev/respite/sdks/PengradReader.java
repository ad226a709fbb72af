package dev.respite.sdks;

import com.pengrad.telegrambot.TelegramException;
import com.pengrad.telegrambot.model.ResponseParameters;
import com.pengrad.telegrambot.response.BaseResponse;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Pengrad's Telegram library, which returns a refusal and does not throw. */
final class PengradReader implements ReplyReader {
    /** The results of the methods that send several messages. Forwarding shares its type with copying. */
    private static final Map<String, String> METHODS =
            Map.of("MessagesResponse", "sendMediaGroup", "MessageIdsResponse", "copyMessages");

    @Override
    public @Nullable Reply read(Object outcome) {
        Object result = outcome instanceof TelegramException failure ? failure.response() : outcome;
        if (!(result instanceof BaseResponse response)) {
            return null;
        }
        if (response.isOk()) {
            return Reply.of(200, Map.of(), null);
        }
        ResponseParameters parameters = response.parameters();
        return TelegramErrors.of(
                response.errorCode(),
                response.description(),
                parameters == null ? null : parameters.retryAfter(),
                METHODS.get(response.getClass().getSimpleName()));
    }
}
