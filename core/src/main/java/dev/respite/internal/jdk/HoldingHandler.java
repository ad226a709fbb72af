package dev.respite.internal.jdk;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platform;
import dev.respite.spi.BodyStart;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The body handler of one request: the user's, unless the rules need the start of the body first. */
final class HoldingHandler implements BodyHandler<Object> {
    private final Platform platform;
    private final Call call;
    private final BodyHandler<?> user;

    private volatile @Nullable HeldBody held;
    private volatile @Nullable ResponseInfo head;
    private volatile boolean dropped;

    HoldingHandler(Platform platform, Call call, BodyHandler<?> user) {
        this.platform = platform;
        this.call = call;
        this.user = user;
    }

    @Override
    @SuppressWarnings("unchecked") // Whoever takes the body out again knows which kind it is.
    public BodySubscriber<Object> apply(ResponseInfo info) {
        head = info;
        BodyStart start = BodyStart.neededBy(platform, call, info.statusCode());
        BodySubscriber<?> subscriber =
                start == null ? user.apply(info) : feeding(new HeldBody(start), info.statusCode());
        return (BodySubscriber<Object>) subscriber;
    }

    /** Goes through the JDK's own publisher, since the client starts any other subscriber on a further thread. */
    private BodySubscriber<?> feeding(HeldBody body, int status) {
        held = body;
        if (dropped) {
            body.close();
        }
        if (status < 400) {
            body.begin();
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
        if (response.statusCode() >= 400) {
            // Only now, since the client fails the whole response if the body breaks off before this point.
            body.begin();
        }
        Duration patience =
                Reply.patience(response.statusCode(), response.headers().map());
        Duration timeout = response.request().timeout().orElse(patience);
        return body.start()
                .ready(timeout.compareTo(patience) < 0 ? timeout : patience)
                .thenApply(start -> new HeldResponse<>(response, body));
    }

    /** The client's failure, with the reply if one had begun. Whether a redirect came first is then unknown. */
    IOException withReply(IOException failure, boolean followsRedirects) {
        HeldBody body = held;
        ResponseInfo info = head;
        if (body == null || info == null || failure instanceof HttpTimeoutException) {
            return failure;
        }
        body.start().broke();
        Reply reply =
                Reply.ofStream(info.statusCode(), info.headers().map(), body).to(call);
        return new BrokenReplyException(failure, followsRedirects && !call.isRead() ? reply.afterRedirect() : reply);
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
