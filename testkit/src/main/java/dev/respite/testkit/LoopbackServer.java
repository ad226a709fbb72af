package dev.respite.testkit;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/**
 * An HTTP/1.1 server, plain or over TLS, on a free port of 127.0.0.1, for tests with a real client. Each connection has
 * its own thread.
 *
 * <p>A request's account is its bearer token, its OAuth 1 {@code oauth_token}, or the {@code access_token} in its
 * query or form. It does not build on the JDK's server, which overwrites {@code Date} with the real time.
 */
public final class LoopbackServer implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final int BACKLOG = 1024;

    /** Answers requests, on many threads at once. */
    @FunctionalInterface
    public interface Handler {
        /** Called once the whole request is read. Whatever it throws reaches the client as the text of a 500. */
        Answer handle(Request request) throws Exception;
    }

    private final Clock clock;
    private final Handler handler;
    private final boolean https;
    private final ServerSocket listener;
    private final URI origin;
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private final Set<Socket> stalls = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> requestsByMethod = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "respite-loopback");
        thread.setDaemon(true);
        return thread;
    });

    private LoopbackServer(Clock clock, Handler handler, boolean https) throws IOException {
        this.clock = Objects.requireNonNull(clock, "clock");
        this.handler = Objects.requireNonNull(handler, "handler");
        this.https = https;
        this.listener = new ServerSocket();
        listener.bind(new InetSocketAddress(InetAddress.getAllByName(HOST)[0], 0), BACKLOG);
        this.origin = URI.create((https ? "https://" : "http://") + HOST + ":" + listener.getLocalPort());
    }

    /** Serves a simulated platform, with {@code Date} from that platform's clock. */
    public static LoopbackServer start(SimulatedPlatform platform) {
        return start(platform.clock(), platform::send);
    }

    /** Serves a handler, with the real time as {@code Date}. */
    public static LoopbackServer start(Handler handler) {
        return start(Clock.systemUTC(), handler);
    }

    /** Serves a handler, with {@code Date} from {@code clock} unless the handler sets that header. */
    public static LoopbackServer start(Clock clock, Handler handler) {
        return start(clock, handler, false);
    }

    /** As {@link #start(SimulatedPlatform)}, over TLS. The client must trust the {@link LoopbackCertificate}. */
    public static LoopbackServer startHttps(SimulatedPlatform platform) {
        return startHttps(platform.clock(), platform::send);
    }

    /** As {@link #start(Handler)}, over TLS. The client must trust the {@link LoopbackCertificate}. */
    public static LoopbackServer startHttps(Handler handler) {
        return startHttps(Clock.systemUTC(), handler);
    }

    /** As {@link #start(Clock, Handler)}, over TLS. The client must trust the {@link LoopbackCertificate}. */
    public static LoopbackServer startHttps(Clock clock, Handler handler) {
        // Made here, so that a failure reaches the caller and no client's timeout runs meanwhile.
        LoopbackCertificate.sslContext();
        return start(clock, handler, true);
    }

    private static LoopbackServer start(Clock clock, Handler handler, boolean https) {
        try {
            LoopbackServer server = new LoopbackServer(clock, handler, https);
            server.threads.execute(server::acceptConnections);
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot listen on " + HOST, e);
        }
    }

    /** The address of a path on this server, such as {@code uri("/2/tweets?ids=1")}; {@code uri("")} is its origin. */
    public URI uri(String path) {
        return URI.create(origin + (path.isEmpty() || path.startsWith("/") ? "" : "/") + path);
    }

    /** How many requests were read in full, answered or not. */
    public long requests() {
        return requestsByMethod.values().stream().mapToLong(Long::longValue).sum();
    }

    /** How many requests with this method were read in full, answered or not. */
    public long requests(String method) {
        return requestsByMethod.getOrDefault(method.strip().toUpperCase(Locale.ROOT), 0L);
    }

    /** Waits for the clients of {@linkplain Answer#stall stalled replies} to hang up, and returns how many have not. */
    public int awaitNoStalls(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!stalls.isEmpty() && System.nanoTime() - deadline < 0) {
            Thread.sleep(10);
        }
        return stalls.size();
    }

    /** Hangs up on the clients of stalled replies, and on no others. */
    void endStalls() throws IOException {
        for (Socket connection : stalls) {
            connection.close();
        }
    }

    /** Stops listening, closes every connection and interrupts running handlers. */
    @Override
    public void close() {
        try {
            listener.close();
            // In this order, a connection accepted meanwhile is either in the set or rejected by the pool.
            threads.shutdown();
            for (Socket connection : connections) {
                connection.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            threads.shutdownNow();
        }
    }

    private void acceptConnections() {
        try (listener) {
            while (true) {
                Socket connection = listener.accept();
                connections.add(connection);
                try {
                    threads.execute(() -> serve(connection));
                } catch (RejectedExecutionException closed) {
                    connection.close();
                }
            }
        } catch (IOException e) {
            // The usual cause is close(). After any other, clients find the port closed and do not hang.
        }
    }

    private void serve(Socket connection) {
        try (connection;
                Socket socket = https ? secure(connection) : connection) {
            connection.setTcpNoDelay(true);
            OutputStream out = new BufferedOutputStream(socket.getOutputStream());
            RequestReader reader = new RequestReader(new BufferedInputStream(socket.getInputStream()), out, origin);
            try {
                boolean open = true;
                while (open) {
                    open = exchange(reader.next(), connection, out);
                }
            } catch (ProtocolException e) {
                BinaryAnswer.of(Response.of(400, String.valueOf(e.getMessage())).withHeader("Connection", "close"))
                        .writeTo(out, clock.instant(), false);
            }
        } catch (IOException e) {
            // The client left or the server closed, so there is nobody to tell.
        } finally {
            connections.remove(connection);
        }
    }

    /** TLS is laid over a plain socket, because closing a TLS socket waits for a write that the client is not reading. */
    private static Socket secure(Socket connection) throws IOException {
        return LoopbackCertificate.sslContext().getSocketFactory().createSocket(connection, null, true);
    }

    /** Answers one request, and says whether the connection stays open. */
    private boolean exchange(Request request, Socket connection, OutputStream out) throws IOException {
        requestsByMethod.merge(request.method(), 1L, Long::sum);
        Answer answer = ask(request);
        if (answer instanceof BinaryAnswer reply) {
            reply.writeTo(out, clock.instant(), request.method().equals("HEAD"));
            return !reply.closesConnection()
                    && !request.header("Connection").orElse("").equalsIgnoreCase("close");
        }
        RawAnswer raw = (RawAnswer) answer;
        if (!raw.stalls()) {
            raw.writeTo(out);
            return false;
        }
        stalls.add(connection);
        try {
            raw.writeTo(out);
            connection.getInputStream().transferTo(OutputStream.nullOutputStream());
        } finally {
            stalls.remove(connection);
        }
        return false;
    }

    private Answer ask(Request request) {
        try {
            Answer answer = Objects.requireNonNull(handler.handle(request), "the handler's answer");
            return answer instanceof Response response ? BinaryAnswer.of(response) : answer;
        } catch (Exception | AssertionError e) {
            return BinaryAnswer.of(Response.of(500, "The handler failed: " + e));
        }
    }
}
