package dev.respite.internal.parse;

import dev.respite.http.Call;
import java.net.URI;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Call} that decides its route. Copies of a call for other accounts or jobs share it. */
public final class Request {
    private static Function<Call, Request> unwrap = call -> {
        throw new IllegalStateException("Call is not loaded");
    };

    private final String method;
    private final URI uri;
    private final String target;
    private final Content content;

    /** Not synchronized: it only ever holds an immutable value, which a race works out twice. */
    private @Nullable Object lastRoute;

    public Request(String method, URI uri, String target, Content content) {
        this.method = method;
        this.uri = uri;
        this.target = target;
        this.content = content;
    }

    public static Request of(Call call) {
        return unwrap.apply(call);
    }

    /** Called once by {@link Call}, so that it needs no public method that returns an internal type. */
    public static void unwrapWith(Function<Call, Request> function) {
        unwrap = function;
    }

    public String method() {
        return method;
    }

    public URI uri() {
        return uri;
    }

    /** What the user gave to {@link Call#target(String)}, or an empty string. */
    public String target() {
        return target;
    }

    public Content content() {
        return content;
    }

    /** The route that was last worked out for this request, which is why a reused call is cheaper than a new one. */
    public @Nullable Object lastRoute() {
        return lastRoute;
    }

    public void rememberRoute(Object route) {
        lastRoute = route;
    }
}
