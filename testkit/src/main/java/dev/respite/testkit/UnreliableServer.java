package dev.respite.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A loopback server that publishes numbered posts, and refuses, drops, breaks off or stalls many of its replies. It
 * shows whether a client posts twice, or forgets a connection. The seed, the post and the attempt decide each reply.
 */
public final class UnreliableServer implements AutoCloseable {
    private static final String REFUSAL = "{\"error\":{\"code\":130429}}";
    private static final String SUCCESS = "{\"id\":\"1\",\"text\":\"" + "x".repeat(100_000) + "\"}";

    private final long seed;
    private final Map<String, Integer> attempts = new ConcurrentHashMap<>();
    private final Map<String, Integer> published = new ConcurrentHashMap<>();
    private final LoopbackServer server;

    public UnreliableServer(Clock clock, long seed) {
        this.seed = seed;
        this.server = LoopbackServer.start(clock, this::answer);
    }

    /** Where to POST a post. Each has a token of its own, so that one's refusal does not hold back another. */
    public URI uriOf(int post) {
        return server.uri("/posts?access_token=" + post);
    }

    /** How many different posts were published. */
    public int published() {
        return published.size();
    }

    /** The posts that were published more than once. */
    public List<String> duplicates() {
        return published.entrySet().stream()
                .filter(post -> post.getValue() > 1)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** How many stalled replies the client has not closed, after giving it this long to do so. */
    public int forgottenConnections(Duration patience) throws InterruptedException {
        return server.awaitNoStalls(patience);
    }

    /** Hangs up on the stalled replies, for a client that reads an abandoned body to its end. */
    public void endStalls() throws IOException {
        server.endStalls();
    }

    private Answer answer(Request request) throws InterruptedException {
        String post = request.account();
        int attempt = attempts.merge(post, 1, Integer::sum);
        SplittableRandom random = new SplittableRandom(Objects.hash(seed, post) * 1000L + attempt);
        Thread.sleep(random.nextInt(4));
        int fate = random.nextInt(12);
        if (fate >= 3) {
            published.merge(post, 1, Integer::sum);
        }
        return switch (fate) {
            case 0, 1 -> Response.of(429, REFUSAL).withHeader("Retry-After", "1");
            case 2 -> Answer.stall(unfinished("429 Slow\r\nRetry-After: 1", REFUSAL));
            case 3 -> Answer.drop();
            case 4 -> Answer.raw(unfinished("200 OK", "{\"id\":"));
            case 5 -> Answer.stall(unfinished("200 OK", "{\"id\":"));
            case 6 -> Answer.stall(unfinished("500 Oops", "{\"error\":{\"mess"));
            case 7 -> Response.of(503, "");
            default -> Response.of(200, SUCCESS);
        };
    }

    private static byte[] unfinished(String status, String start) {
        return ("HTTP/1.1 " + status + "\r\nContent-Length: 500\r\n\r\n" + start).getBytes(UTF_8);
    }

    @Override
    public void close() {
        server.close();
    }
}
