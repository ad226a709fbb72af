package dev.respite.sdks;

import dev.respite.http.Reply;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rebuilds Telegram's error reply from the fields that its libraries keep. The error code repeats the HTTP status. */
final class TelegramErrors {
    private TelegramErrors() {}

    /**
     * The reply, or null if the code is no error status.
     *
     * @param method the Bot API's method if the library shows it, since one that sends several messages is not repeated
     */
    static @Nullable Reply of(
            int code, @Nullable String description, @Nullable Integer retryAfter, @Nullable String method) {
        if (code < 400) {
            return null;
        }
        String parameters = retryAfter == null ? "" : ",\"parameters\":{\"retry_after\":" + retryAfter + "}";
        String body = "{\"ok\":false,\"error_code\":" + code + ",\"description\":" + SdkReader.quoted(description)
                + parameters + "}";
        Reply reply = Reply.of(code, Map.of(), body);
        return method == null ? reply : SdkReader.answering(reply, "POST", "https://api.telegram.org/bot/" + method);
    }
}
