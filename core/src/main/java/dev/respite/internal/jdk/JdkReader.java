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
        Reply reply;
        if (body instanceof byte[] bytes) {
            reply = Reply.ofBytes(status, headers, bytes);
        } else if (body instanceof ReplayStream stream) {
            reply = Reply.ofReplay(status, headers, stream);
        } else if (body instanceof HeldBody held) {
            reply = Reply.ofStream(status, headers, held);
        } else {
            reply = Reply.of(status, headers, body instanceof String text ? text : "");
        }
        HttpResponse<?> first = response;
        while (first.previousResponse().isPresent()) {
            first = first.previousResponse().get();
            reply = first.statusCode() >= 301 && first.statusCode() <= 303 ? reply.afterRedirect() : reply;
        }
        reply = reply.to(Call.of(first.request().method(), first.request().uri()));
        return body instanceof AutoCloseable open ? reply.closing(open) : reply;
    }
}
