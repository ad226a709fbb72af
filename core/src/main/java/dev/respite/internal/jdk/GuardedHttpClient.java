package dev.respite.internal.jdk;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.spi.Connections;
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
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The JDK's client behind a guard. It works with any body handler, since it holds back what the rules need. */
public final class GuardedHttpClient extends HttpClient {
    private final Guard guard;
    private final HttpClient client;
    private final BiFunction<HttpRequest, Call, Call> describe;

    public GuardedHttpClient(Guard guard, HttpClient client, BiFunction<HttpRequest, Call, Call> describe) {
        this.guard = guard;
        this.client = client;
        this.describe = describe;
    }

    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
            throws IOException, InterruptedException {
        Call call = JdkRequests.callOf(request, describe);
        try {
            return await(HeldResponse.deliver(guard.execute(call, () -> sendOnce(request, handler, call)), handler));
        } catch (IOException | InterruptedException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError("HttpClient.send declares no other exception", e);
        }
    }

    private HttpResponse<Object> sendOnce(HttpRequest request, BodyHandler<?> handler, Call call)
            throws IOException, InterruptedException {
        HoldingHandler holding = new HoldingHandler(guard.platform(), call, handler);
        try {
            return await(holding.readable(client.send(request, holding)));
        } catch (IOException e) {
            holding.drop();
            throw explained(e, holding, call);
        } catch (InterruptedException e) {
            holding.drop();
            throw e;
        }
    }

    /** The client's failure, with what only this side knows: the reply that had begun, or that a write never left. */
    private IOException explained(IOException failure, HoldingHandler holding, Call call) {
        if (!call.isRead()) {
            Connections.markUnsent(failure, client);
        }
        return holding.withReply(failure, followRedirects() != Redirect.NEVER);
    }

    private static <T> T await(CompletableFuture<T> step) throws IOException, InterruptedException {
        try {
            return step.get();
        } catch (InterruptedException e) {
            step.cancel(true);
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
        Call call = JdkRequests.callOf(request, describe);
        CompletableFuture<HttpResponse<Object>> sent =
                guard.executeAsync(call, () -> sendOnceAsync(request, handler, pushes, call));
        CompletableFuture<HttpResponse<T>> result =
                sent.thenCompose(response -> HeldResponse.deliver(response, handler));
        var _ = result.whenComplete((done, failure) -> {
            // The caller may have cancelled or timed out, before the response came or during its body.
            if (failure != null && !sent.cancel(true)) {
                var _ = sent.thenAccept(JdkReader::discard);
            }
        });
        return result;
    }

    @SuppressWarnings("unchecked") // A pushed response goes to the user alone.
    private CompletableFuture<HttpResponse<Object>> sendOnceAsync(
            HttpRequest request, BodyHandler<?> handler, @Nullable PushPromiseHandler<?> pushes, Call call) {
        HoldingHandler holding = new HoldingHandler(guard.platform(), call, handler);
        var sent = client.sendAsync(request, holding, (PushPromiseHandler<Object>) pushes);
        var readable = sent.exceptionallyCompose(failure -> {
                    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
                    return CompletableFuture.failedFuture(
                            cause instanceof IOException io ? explained(io, holding, call) : failure);
                })
                .thenCompose(holding::readable);
        var _ = readable.whenComplete((done, failure) -> {
            if (failure != null) {
                sent.cancel(true);
                holding.drop();
                // A cancel can come just too late for the request, and leave a stream that nobody will close.
                var _ = sent.thenAccept(JdkReader::discard);
            }
        });
        return readable;
    }

    @Override
    public void close() {
        client.close();
    }

    @Override
    public void shutdown() {
        client.shutdown();
    }

    @Override
    public void shutdownNow() {
        client.shutdownNow();
    }

    @Override
    public boolean awaitTermination(Duration duration) throws InterruptedException {
        return client.awaitTermination(duration);
    }

    @Override
    public boolean isTerminated() {
        return client.isTerminated();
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
