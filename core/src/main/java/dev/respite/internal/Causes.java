package dev.respite.internal;

import dev.respite.BlockedException;
import dev.respite.limit.Block;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cause chains, which clients and SDKs make long and sometimes circular. */
public final class Causes {
    private static final int MAX_DEPTH = 16;

    private Causes() {}

    /** The block of the first {@link BlockedException} in the chain. */
    public static @Nullable Block blockIn(Throwable failure) {
        for (Throwable cause : of(failure)) {
            if (cause instanceof BlockedException blocked) {
                return blocked.block();
            }
        }
        return null;
    }

    /**
     * Whether a request failed before a connection was made. That proves nothing if the client was on a second try,
     * which OkHttp shows by a suppressed exception, and HttpURLConnection by connecting while it reads the reply.
     */
    public static boolean neverConnected(Throwable failure) {
        List<Throwable> chain = of(failure);
        return chain.stream().anyMatch(Causes::isConnectFailure)
                && chain.stream().noneMatch(Causes::isSecondTry);
    }

    /** Notes on a failure to connect that its request is known not to have left. Any other failure stays as it is. */
    public static void markUnsent(Throwable failure) {
        if (neverConnected(failure) && !isMarkedUnsent(failure)) {
            failure.addSuppressed(new Unsent());
        }
    }

    /**
     * Whether a client has vouched that the request never left. The exception alone cannot show that: a request that was
     * served, and redirected to a server that is down, ends in the same one.
     */
    public static boolean isMarkedUnsent(Throwable failure) {
        return of(failure).stream()
                .flatMap(cause -> Stream.of(cause.getSuppressed()))
                .anyMatch(Unsent.class::isInstance);
    }

    /** Suppressed, so that the caller gets the client's own exception, and it survives any wrapping by an SDK. */
    private static final class Unsent extends Exception {
        private static final long serialVersionUID = 1L;

        Unsent() {
            super("The request was not sent", null, false, false);
        }
    }

    private static boolean isConnectFailure(Throwable cause) {
        return cause instanceof ConnectException
                || cause instanceof UnknownHostException
                || cause instanceof NoRouteToHostException
                || cause instanceof HttpConnectTimeoutException;
    }

    private static boolean isSecondTry(Throwable cause) {
        return Stream.of(cause.getSuppressed())
                        .anyMatch(first -> first instanceof IOException && !isConnectFailure(first))
                || Stream.of(cause.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("parseHTTP"));
    }

    /** The exception and its causes, outermost first. */
    public static List<Throwable> of(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = failure; cause != null && chain.size() < MAX_DEPTH; cause = cause.getCause()) {
            chain.add(cause);
        }
        return chain;
    }
}
