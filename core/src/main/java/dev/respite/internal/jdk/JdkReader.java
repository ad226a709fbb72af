package dev.respite.internal.jdk;

import dev.respite.http.Call;
import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the responses of the JDK's client. */
public final class JdkReader implements ReplyReader {
    /** The response that the guard read, if this is the copy of it that a guarded client gave to its caller. */
    public static @Nullable Object originalOf(@Nullable Object outcome) {
        return outcome instanceof HeldResponse<?> held ? held.original() : null;
    }

    @Override
    public @Nullable Reply read(Object outcome) {
        if (outcome instanceof BrokenReplyException broken) {
            return broken.reply;
        }
        return outcome instanceof HttpResponse<?> response ? of(response) : null;
    }

    /** Frees the connection of a response that its caller has given up. */
    static void discard(HttpResponse<?> response) {
        of(response).discard();
    }

    private static Reply of(HttpResponse<?> response) {
        Object body = response.body();
        int status = response.statusCode();
        Map<String, List<String>> headers = response.headers().map();
        Reply reply = switch (body) {
            case byte[] bytes -> Reply.ofBytes(status, headers, bytes);
            case ReplayStream stream -> Reply.ofReplay(status, headers, stream);
            case HeldBody held -> Reply.ofStream(status, headers, held);
            case String text -> Reply.of(status, headers, text);
            case null, default -> Reply.of(status, headers, "");
        };
        HttpResponse<?> first = response;
        while (first.previousResponse().isPresent()) {
            first = first.previousResponse().get();
            reply = first.statusCode() >= 301 && first.statusCode() <= 303 ? reply.afterRedirect() : reply;
        }
        reply = reply.to(Call.of(first.request().method(), first.request().uri()));
        return body instanceof AutoCloseable open ? reply.closing(open) : reply;
    }
}
