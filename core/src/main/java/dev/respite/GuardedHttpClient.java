package dev.respite;

import dev.respite.http.Call;
import dev.respite.platform.Platform;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The JDK's client behind a guard. It works with any body handler, since it holds back what the rules need. */
final class GuardedHttpClient extends HttpClient {
    private final Guard guard;
    private final HttpClient client;
    private final BiFunction<HttpRequest, Call, Call> describe;

    GuardedHttpClient(Guard guard, HttpClient client, BiFunction<HttpRequest, Call, Call> describe) {
        this.guard = guard;
        this.client = client;
        this.describe = describe;
    }

    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
            throws IOException, InterruptedException {
        Call call = callOf(request);
        BodyHandler<?> holding = holding(handler, call);
        CompletableFuture<HttpResponse<T>> delivered;
        try {
            delivered = HeldResponse.deliver(guard.execute(call, () -> client.send(request, holding)), handler);
        } catch (IOException | InterruptedException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError("HttpClient.send declares no other exception", e);
        }
        try {
            return delivered.get();
        } catch (InterruptedException e) {
            delivered.cancel(true);
            throw e;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        }
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, BodyHandler<T> handler) {
        return sendAsync(request, handler, null);
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(
            HttpRequest request, BodyHandler<T> handler, @Nullable PushPromiseHandler<T> pushes) {
        Call call = callOf(request);
        @SuppressWarnings("unchecked") // Only deliver looks at the body, and it knows which kind it is.
        BodyHandler<T> holding = (BodyHandler<T>) holding(handler, call);
        CompletableFuture<HttpResponse<T>> sent =
                guard.executeAsync(call, () -> client.sendAsync(request, holding, pushes));
        CompletableFuture<HttpResponse<T>> result =
                sent.thenCompose(response -> HeldResponse.deliver(response, handler));
        var unused = result.whenComplete((done, failure) -> {
            // The caller may have cancelled or timed out, before the response came or during its body.
            if (failure != null && !sent.cancel(true)) {
                var ignored = sent.thenAccept(HeldResponse::drop);
            }
        });
        return result;
    }

    /** The user's handler, unless the rules need the start of the body first. */
    @SuppressWarnings("unchecked") // Nothing but deliver takes the body out again.
    private BodyHandler<Object> holding(BodyHandler<?> handler, Call call) {
        return info -> {
            Platform platform = guard.platform();
            int limit = platform.bodyLimit(call, info.statusCode());
            return limit == 0
                    ? (BodySubscriber<Object>) handler.apply(info)
                    : new HeldBody(limit, start -> platform.hasSeenEnough(call, info.statusCode(), start));
        };
    }

    /** Overrides the method that JDK 21 adds. */
    @SuppressWarnings("MissingOverride")
    public void close() {
        try {
            if (client instanceof AutoCloseable closeable) {
                closeable.close();
            }
        } catch (Exception e) {
            throw new IllegalStateException("HttpClient.close declares no exception", e);
        }
    }

    private Call callOf(HttpRequest request) {
        Call call = Call.of(request.method(), request.uri());
        // A body of unknown length comes from a stream or a publisher, which may have nothing left the second time.
        boolean streamed =
                request.bodyPublisher().filter(body -> body.contentLength() < 0).isPresent();
        return describe.apply(request, streamed ? call.oneShot() : call)
                .accountFromToken(request.headers().firstValue("Authorization").orElse(null));
    }

    @Override
    public Optional<CookieHandler> cookieHandler() {
        return client.cookieHandler();
    }

    @Override
    public Optional<Duration> connectTimeout() {
        return client.connectTimeout();
    }

    @Override
    public Redirect followRedirects() {
        return client.followRedirects();
    }

    @Override
    public Optional<ProxySelector> proxy() {
        return client.proxy();
    }

    @Override
    public SSLContext sslContext() {
        return client.sslContext();
    }

    @Override
    public SSLParameters sslParameters() {
        return client.sslParameters();
    }

    @Override
    public Optional<Authenticator> authenticator() {
        return client.authenticator();
    }

    @Override
    public Version version() {
        return client.version();
    }

    @Override
    public Optional<Executor> executor() {
        return client.executor();
    }

    @Override
    public WebSocket.Builder newWebSocketBuilder() {
        return client.newWebSocketBuilder();
    }
}
