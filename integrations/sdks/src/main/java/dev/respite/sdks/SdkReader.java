package dev.respite.sdks;

import static java.util.Objects.requireNonNullElse;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.core.io.JsonStringEncoder;

/**
 * Reads the results and exceptions of every supported SDK and HTTP client that is on the class path. Respite finds it by
 * itself, as a {@link java.util.ServiceLoader} service.
 */
public final class SdkReader implements ReplyReader {
    private final List<ReplyReader> readers = new ArrayList<>();

    public SdkReader() {
        if (isUsable("RestFB", "com.restfb.FacebookClient", "com.restfb.ApiResult")) {
            readers.add(new RestFbReader());
        }
        if (isPresent("com.google.api.client.http.HttpResponseException")) {
            readers.add(new GoogleReader());
        }
        if (isUsable("Twitter4J", "twitter4j.TwitterException", "twitter4j.v1.RateLimitStatus")) {
            readers.add(new Twitter4jReader());
        }
        if (isUsable("Feign", "feign.FeignException", "feign.TypedResponse")) {
            readers.add(new FeignReader());
        }
        if (isPresent("com.facebook.ads.sdk.APIResponse")) {
            readers.add(new MetaReader());
        }
        if (isPresent("com.twitter.clientlib.ApiResponse")) {
            readers.add(new XReader());
        }
        if (isUsable(
                "Slack", "com.slack.api.methods.SlackApiException", "com.slack.api.methods.SlackApiTextResponse")) {
            readers.add(new SlackReader());
        }
        if (isPresent("com.pengrad.telegrambot.TelegramException")) {
            readers.add(new PengradReader());
        }
        if (isPresent("org.telegram.telegrambots.meta.api.objects.ResponseParameters")) {
            readers.add(new TelegramBotsReader());
        }
        if (isPresent("org.apache.hc.client5.http.HttpResponseException")) {
            readers.add(new ApacheReader());
        }
        if (isPresent("jakarta.ws.rs.core.Response")) {
            readers.add(new JaxRsReader());
        }
    }

    @Override
    public @Nullable Reply read(Object outcome) {
        for (ReplyReader reader : readers) {
            Reply reply = reader.read(outcome);
            if (reply != null) {
                return reply;
            }
        }
        return null;
    }

    /** A release from before the newest class that its reader needs would fail to link on every call. */
    private static boolean isUsable(String sdk, String oldest, String newest) {
        boolean usable = isPresent(newest);
        if (!usable && isPresent(oldest)) {
            LoggerFactory.getLogger(SdkReader.class)
                    .warn("Respite cannot read this release of {}, which has no {}. Upgrade it.", sdk, newest);
        }
        return usable;
    }

    static boolean isPresent(String className) {
        try {
            Class.forName(className, false, SdkReader.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    /** Whether a frame of the stack trace starts with this class and method, for what an exception does not say. */
    static boolean wasThrownIn(Throwable failure, String prefix) {
        return Arrays.stream(failure.getStackTrace())
                .anyMatch(frame -> (frame.getClassName() + '.' + frame.getMethodName()).startsWith(prefix));
    }

    static void addHeader(Map<String, List<String>> headers, String name, @Nullable String value) {
        headers.computeIfAbsent(name, first -> new ArrayList<>(1)).add(requireNonNullElse(value, ""));
    }

    /** Text as a JSON string, for a reader that has to rebuild a body. */
    static String quoted(@Nullable String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsCharArray(requireNonNullElse(text, ""))) + '"';
    }

    /** The reply as the answer to a request, if the SDK names one that is well formed. */
    static Reply answering(Reply reply, @Nullable String method, @Nullable String url) {
        try {
            return method == null || url == null ? reply : reply.to(Call.of(method, url));
        } catch (IllegalArgumentException e) {
            // Some SDKs send what java.net.URI refuses. The limit counts all the same.
            return reply;
        }
    }
}
