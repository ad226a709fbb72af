package dev.respite;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The JDK's client behind a guard. It works with any body handler, since it copies what the rules need on the way. */
final class GuardedHttpClient extends HttpClient {
    private final Guard guard;
    private final HttpClient client;
    private final BiFunction<HttpRequest, Call, Call> describe;

    /** A response, and the reply that the guard reads in its place. */
    record Answer<T>(HttpResponse<T> response, Reply reply) {}

    GuardedHttpClient(Guard guard, HttpClient client, BiFunction<HttpRequest, Call, Call> describe) {
        this.guard = guard;
        this.client = client;
        this.describe = describe;
    }

    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
            throws IOException, InterruptedException {
        Call call = callOf(request);
        try {
            return guard.execute(call, () -> {
                        PeekingHandler<T> peeking = new PeekingHandler<>(handler, guard, call);
                        return peeking.answer(client.send(request, peeking));
                    })
                    .response();
        } catch (IOException | InterruptedException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError("HttpClient.send declares no other exception", e);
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
        CompletableFuture<Answer<T>> answer = guard.executeAsync(call, () -> {
            PeekingHandler<T> peeking = new PeekingHandler<>(handler, guard, call);
            // The JDK's futures pass a cancel on to the exchange.
            return client.sendAsync(request, peeking, pushes).thenApply(peeking::answer);
        });
        CompletableFuture<HttpResponse<T>> response = answer.thenApply(Answer::response);
        var unused = response.whenComplete((done, cancelled) -> answer.cancel(true));
        return response;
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
