package dev.respite.internal.jdk;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platform;
import dev.respite.spi.BodyStart;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The body handler of one request: the user's, unless the rules need the start of the body first. */
final class HoldingHandler implements BodyHandler<Object> {
    private final Platform platform;
    private final Call call;
    private final BodyHandler<?> user;

    private volatile @Nullable HeldBody held;
    private volatile boolean dropped;

    HoldingHandler(Platform platform, Call call, BodyHandler<?> user) {
        this.platform = platform;
        this.call = call;
        this.user = user;
    }

    @Override
    @SuppressWarnings("unchecked") // Whoever takes the body out again knows which kind it is.
    public BodySubscriber<Object> apply(ResponseInfo info) {
        BodyStart start = BodyStart.neededBy(platform, call, info.statusCode());
        BodySubscriber<?> subscriber = start == null ? user.apply(info) : feeding(new HeldBody(start));
        return (BodySubscriber<Object>) subscriber;
    }

    /** Goes through the JDK's own publisher, since the client starts any other subscriber on a further thread. */
    private BodySubscriber<?> feeding(HeldBody body) {
        held = body;
        if (dropped) {
            body.close();
        }
        var publishing = BodySubscribers.ofPublisher();
        publishing.getBody().thenAccept(publisher -> publisher.subscribe(body));
        return publishing;
    }

    /** The response as the guard is to read it, once that takes no waiting or the body has stalled. */
    CompletableFuture<HttpResponse<Object>> readable(HttpResponse<Object> response) {
        HeldBody body = held;
        if (body == null) {
            return CompletableFuture.completedFuture(response);
        }
        Duration patience =
                Reply.patience(response.statusCode(), response.headers().map());
        Duration timeout = response.request().timeout().orElse(patience);
        return body.start()
                .ready(timeout.compareTo(patience) < 0 ? timeout : patience)
                .thenApply(start -> new HeldResponse<>(response, body));
    }

    /** Frees the connection of a request that is given up. */
    void drop() {
        dropped = true;
        HeldBody body = held;
        if (body != null) {
            body.close();
        }
    }
}
