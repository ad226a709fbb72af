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
import java.util.Locale;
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

    /**
     * Whether the failure to connect was to another host than a request's own, as after a redirect. Then the request
     * itself may have been served. OkHttp and Apache's client name the host at the start of their messages. The JDK's
     * {@code HttpClient} names none, but follows no redirect unless it is told to.
     */
    public static boolean namesOtherHost(Throwable failure, String host) {
        return of(failure).stream().anyMatch(cause -> {
            String message = String.valueOf(cause.getMessage()).toLowerCase(Locale.ROOT);
            boolean namesOne = (cause instanceof UnknownHostException && cause.getMessage() != null)
                    || message.startsWith("failed to connect to ")
                    || message.startsWith("connect to ");
            return namesOne && !List.of(message.split("[\\s/:]+")).contains(host);
        });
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
