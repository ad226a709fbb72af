package dev.respite.internal.jdk;

import dev.respite.http.Call;
import dev.respite.internal.rules.Rulebook;
import dev.respite.platform.Platform;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The body handler of one request: the user's, unless the rules need the start of the body first. */
final class HoldingHandler implements BodyHandler<Object> {
    private final Platform platform;
    private final Call call;
    private final BodyHandler<?> user;

    private volatile @Nullable HeldBody held;

    HoldingHandler(Platform platform, Call call, BodyHandler<?> user) {
        this.platform = platform;
        this.call = call;
        this.user = user;
    }

    @Override
    @SuppressWarnings("unchecked") // Whoever takes the body out again knows which kind it is.
    public BodySubscriber<Object> apply(ResponseInfo info) {
        int status = info.statusCode();
        int limit = Rulebook.stateless(platform).bodyLimit(call, status);
        BodySubscriber<?> subscriber = limit == 0
                ? user.apply(info)
                : feeding(new HeldBody(
                        limit, start -> Rulebook.stateless(platform).hasSeenEnough(call, status, start)));
        return (BodySubscriber<Object>) subscriber;
    }

    /** Goes through the JDK's own publisher, since the client starts any other subscriber on a further thread. */
    private BodySubscriber<?> feeding(HeldBody body) {
        held = body;
        var publishing = BodySubscribers.ofPublisher();
        publishing.getBody().thenAccept(publisher -> publisher.subscribe(body));
        return publishing;
    }

    /** The response as the guard is to read it, once that takes no waiting. */
    CompletableFuture<HttpResponse<Object>> readable(HttpResponse<Object> response) {
        HeldBody body = held;
        return body == null
                ? CompletableFuture.completedFuture(response)
                : body.paused().thenApply(same -> new HeldResponse<>(response, body));
    }

    /** Frees the connection of a request that is given up. */
    void drop() {
        HeldBody body = held;
        if (body != null) {
            body.close();
        }
    }
}
