package dev.respite.realservers;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.platform.Platforms;
import dev.respite.realservers.Xrpc.Session;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A guarded client with default settings asks Bluesky's own server for more than it allows. In each test exactly the
 * allowed number of calls must go, and the server must refuse none. A last call without the guard then shows that the
 * server would have refused the calls that were held.
 */
@Timeout(280) // Within the server's shortest window.
class BlueskyServerTest {
    private static final int HELD = -1;

    private final HttpClient unguarded =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Guard guard = Guard.builder(Platforms.BLUESKY).build();
    private final HttpClient guarded = guard.wrap(unguarded);

    private BlueskyServer server;
    private Xrpc xrpc;

    @BeforeEach
    void startServer(@TempDir Path data) throws IOException {
        server = BlueskyServer.start(data);
        xrpc = new Xrpc(server.uri());
    }

    @AfterEach
    void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void createsStopAtTheHoursPointsOfTheirAccountAlone() throws Exception {
        Session alice = signUp("alice.test");
        Session bob = signUp("bob.test");

        assertThat(send(32, 1800, i -> xrpc.createPost(alice))).isEqualTo(Map.of(200, 1666L, HELD, 134L));

        assertAllGo(xrpc.createPost(bob), xrpc.uploadBlob(alice), xrpc.describeServer());
        assertFirstRefusal(xrpc.createPost(alice));
    }

    @ParameterizedTest(name = "{0} threads")
    @ValueSource(ints = {16, 64})
    void batchesArePricedFromTheirBodies(int threads) throws Exception {
        Session alice = signUp("alice.test");
        Session bob = signUp("bob.test");

        assertThat(send(threads, 64, i -> xrpc.createPosts(alice, 200))).isEqualTo(Map.of(200, 8L, HELD, 56L));
        // 200 of the 5,000 points are left, and smaller calls may still use them.
        assertThat(send(threads, 80, i -> xrpc.createPost(alice))).isEqualTo(Map.of(200, 66L, HELD, 14L));

        assertAllGo(xrpc.createPosts(bob, 200));
        assertFirstRefusal(xrpc.createPost(alice));
    }

    @Test
    void updatesAndDeletesInABatchCostLess() throws Exception {
        Session alice = signUp("alice.test");

        assertThat(send(32, 64, i -> xrpc.createUpdateAndDelete(alice, 20))).isEqualTo(Map.of(200, 41L, HELD, 23L));

        assertFirstRefusal(xrpc.createUpdateAndDelete(alice, 20));
    }

    @Test
    void oneUsersFailedLoginsHoldNobodyElse() throws Exception {
        Session alice = signUp("alice.test");
        signUp("bob.test");

        assertThat(send(64, 100, i -> xrpc.login("alice.test", "wrong"))).isEqualTo(Map.of(401, 30L, HELD, 70L));
        assertThat(send(16, 30, i -> xrpc.login("bob.test", Xrpc.PASSWORD))).isEqualTo(Map.of(200, 30L));

        assertAllGo(xrpc.createPost(alice), xrpc.refresh(alice));
        assertFirstRefusal(xrpc.login("alice.test", Xrpc.PASSWORD));
    }

    @Test
    void eachAccountHasItsOwnBlobsForTheDay() throws Exception {
        Session alice = signUp("alice.test");
        Session bob = signUp("bob.test");

        assertThat(send(64, 1100, i -> xrpc.uploadBlob(alice))).isEqualTo(Map.of(200, 1000L, HELD, 100L));

        assertAllGo(xrpc.createPost(alice), xrpc.uploadBlob(bob));
        assertFirstRefusal(xrpc.uploadBlob(alice));
    }

    @Test
    void aRefreshedTokenIsTheSameAccount() throws Exception {
        Session alice = signUp("alice.test");

        // Each round asks for 2,400 of the 5,000 points.
        for (Map<Integer, Long> expected :
                List.of(Map.of(200, 16L), Map.of(200, 16L), Map.of(200, 1L, HELD, 15L), Map.of(HELD, 16L))) {
            Session current = alice;
            assertThat(send(16, 16, i -> xrpc.createPosts(current, 50))).isEqualTo(expected);
            alice = withNewToken(alice);
        }

        assertFirstRefusal(xrpc.createPosts(alice, 50));
    }

    @Test
    void healthChecksNeitherSpendTheSharedLimitNorWaitForIt() throws Exception {
        Session alice = signUp("alice.test");

        assertThat(send(64, 3000, i -> xrpc.health())).isEqualTo(Map.of(200, 3000L));
        // Signing up took one of the 3,000.
        assertThat(send(64, 3100, i -> xrpc.describeServer())).isEqualTo(Map.of(200, 2999L, HELD, 101L));

        assertAllGo(xrpc.health(), xrpc.robots(), xrpc.downloadRepo(alice));
        assertFirstRefusal(xrpc.describeServer());
    }

    private Session signUp(String handle) throws IOException, InterruptedException {
        return Session.of(guarded.send(xrpc.createAccount(handle), BodyHandlers.ofString())
                .body());
    }

    /** Two tokens that are made in the same second are the same. */
    private Session withNewToken(Session old) throws IOException, InterruptedException {
        Thread.sleep(1000);
        Session fresh = Session.of(
                guarded.send(xrpc.refresh(old), BodyHandlers.ofString()).body());
        assertThat(fresh.accessToken()).isNotEqualTo(old.accessToken());
        return fresh;
    }

    /** How many of the calls got each status, or were {@link #HELD}. */
    private Map<Integer, Long> send(int threads, int calls, IntFunction<HttpRequest> request) {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            List<CompletableFuture<Integer>> statuses = IntStream.range(0, calls)
                    .mapToObj(i -> CompletableFuture.supplyAsync(() -> status(request.apply(i)), pool))
                    .toList();
            return statuses.stream().collect(groupingBy(CompletableFuture::join, counting()));
        } finally {
            pool.shutdownNow();
        }
    }

    private int status(HttpRequest request) {
        try {
            return guarded.send(request, BodyHandlers.discarding()).statusCode();
        } catch (BlockedException held) {
            return HELD;
        } catch (IOException | InterruptedException e) {
            throw new CompletionException(e);
        }
    }

    private void assertAllGo(HttpRequest... requests) {
        for (HttpRequest request : requests) {
            assertThat(status(request)).as(request.uri().getPath()).isEqualTo(200);
        }
    }

    /** The server has refused nothing so far, and refuses this request, which the guard holds. */
    private void assertFirstRefusal(HttpRequest request) throws IOException, InterruptedException {
        assertThat(status(request)).isEqualTo(HELD);
        assertThat(server.refusals(unguarded)).as("refusals").isZero();
        assertThat(unguarded.send(request, BodyHandlers.discarding()).statusCode())
                .isEqualTo(429);
        assertThat(server.refusals(unguarded)).isOne();
    }
}
