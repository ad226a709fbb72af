package dev.respite.sdks;

import static java.util.Objects.requireNonNullElse;

import com.slack.api.methods.SlackApiException;
import com.slack.api.methods.SlackApiTextResponse;
import com.slack.api.webhook.WebhookResponse;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import java.util.Map;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Slack's client. A Web API method throws for an error status, and a webhook returns it. */
final class SlackReader implements ReplyReader {
    @Override
    public @Nullable Reply read(Object outcome) {
        if (outcome instanceof SlackApiException failure) {
            Response response = failure.getResponse();
            Request request = response.request();
            Reply reply = Reply.of(response.code(), response.headers().toMultimap(), failure.getResponseBody());
            return SdkReader.answering(reply, request.method(), request.url().toString());
        }
        if (outcome instanceof SlackApiTextResponse response) {
            String body = response.isOk()
                    ? "{\"ok\":true}"
                    : "{\"ok\":false,\"error\":" + SdkReader.quoted(response.getError()) + "}";
            return Reply.of(200, requireNonNullElse(response.getHttpResponseHeaders(), Map.of()), body);
        }
        if (outcome instanceof WebhookResponse response && response.getCode() != null) {
            return Reply.of(
                    response.getCode(), requireNonNullElse(response.getHeaders(), Map.of()), response.getBody());
        }
        return null;
    }
}
