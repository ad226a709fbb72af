package dev.respite.internal.jdk;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** A response with another body: first a {@link HeldBody}, and then what the user's handler makes of that. */
final class HeldResponse<T extends @Nullable Object> implements HttpResponse<T> {
    private final HttpResponse<?> original;
    private final T body;

    HeldResponse(HttpResponse<?> original, T body) {
        this.original = original;
        this.body = body;
    }

    /** The response as the user's handler makes it. Cancelling the future drops the rest of the body. */
    @SuppressWarnings("unchecked") // A body that was not held came from this very handler.
    static <T extends @Nullable Object> CompletableFuture<HttpResponse<T>> deliver(
            HttpResponse<?> response, BodyHandler<T> handler) {
        if (!(response.body() instanceof HeldBody held)) {
            return CompletableFuture.completedFuture((HttpResponse<T>) response);
        }
        CompletableFuture<HttpResponse<T>> delivered = CompletableFuture.completedFuture(
                        new Head(response.statusCode(), response.headers(), response.version()))
                .thenCompose(info -> held.handTo(handler.apply(info)))
                .thenApply(value -> new HeldResponse<>(response, value));
        var _ = delivered.whenComplete((done, failure) -> {
            if (failure != null) {
                held.close();
            }
        });
        if (held.start().isStalled() && response.statusCode() >= 400) {
            response.request().timeout().ifPresent(timeout -> failAfter(timeout, delivered));
        }
        return delivered;
    }

    /** The client's own timeout may end with the headers, which would leave the caller of a stalled error parked. */
    private static void failAfter(Duration timeout, CompletableFuture<?> delivered) {
        var timer =
                new CompletableFuture<Boolean>().completeOnTimeout(true, MILLISECONDS.convert(timeout), MILLISECONDS);
        var _ = delivered.whenComplete((done, failure) -> timer.cancel(false));
        var _ = timer.thenRunAsync(
                () -> delivered.completeExceptionally(new HttpTimeoutException("The body of an error stalled")));
    }

    private record Head(int statusCode, HttpHeaders headers, HttpClient.Version version) implements ResponseInfo {}

    /** The response whose body this one replaces. */
    HttpResponse<?> original() {
        return original;
    }

    @Override
    public T body() {
        return body;
    }

    @Override
    @SuppressWarnings("unchecked") // An earlier response never has a body.
    public Optional<HttpResponse<T>> previousResponse() {
        return original.previousResponse().map(previous -> (HttpResponse<T>) previous);
    }

    @Override
    public int statusCode() {
        return original.statusCode();
    }

    @Override
    public HttpRequest request() {
        return original.request();
    }

    @Override
    public HttpHeaders headers() {
        return original.headers();
    }

    @Override
    public Optional<SSLSession> sslSession() {
        return original.sslSession();
    }

    @Override
    public URI uri() {
        return original.uri();
    }

    @Override
    public HttpClient.Version version() {
        return original.version();
    }

    @Override
    public String toString() {
        return original.toString();
    }
}
