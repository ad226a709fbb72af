package dev.respite;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platforms;
import dev.respite.spi.Connections;
import dev.respite.testkit.SimulatedX;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StepsTest extends Scenario {
    private final Guard guard = guard(Platforms.X).build();
    private final SimulatedX x = new SimulatedX(clock).userDailyLimit(17);
    private final List<String> saves = new ArrayList<>();
    private final List<String> repliedTo = new ArrayList<>();

    private Steps run() {
        return guard.steps("thread", saves.isEmpty() ? null : saves.getLast(), saves::add);
    }

    private List<String> thread(int tweets, Guard.Send<Reply, Exception> send) throws Exception {
        try (Steps steps = run()) {
            steps.reserve(nCopies(tweets, TWEET));
            for (int i = 1; i <= tweets; i++) {
                String id = "id" + i;
                steps.send(TWEET, send, reply -> {
                    repliedTo.add(steps.last());
                    return id;
                });
            }
            return steps.results();
        }
    }

    private void spend(int tweets) {
        for (int i = 0; i < tweets; i++) {
            guard.attempt(TWEET, () -> send(x, TWEET));
        }
    }

    @Test
    void aThreadWithNoRoomSendsAndSavesNothing() {
        spend(14);

        assertThatThrownBy(() -> thread(5, () -> send(x, TWEET))).isInstanceOf(BlockedException.class);

        assertThat(x.received()).isEqualTo(14);
        assertThat(saves).isEmpty();
    }

    @Test
    void aThreadThatSomebodyElseCutShortResumesWhereItStopped() throws Exception {
        spend(12);
        send(x, TWEET);
        send(x, TWEET);

        BlockedException stop = catchThrowableOfType(BlockedException.class, () -> thread(5, () -> send(x, TWEET)));
        assertThat(run().results()).containsExactly("id1", "id2", "id3");
        clock.set(stop.block().retryAt());

        assertThat(thread(5, () -> send(x, TWEET))).containsExactly("id1", "id2", "id3", "id4", "id5");
        assertThat(repliedTo).containsExactly(null, "id1", "id2", "id3", "id4");
        assertThat(x.accepted()).isEqualTo(19);
    }

    @Test
    void aRefusedStepIsSentAgainAndAFinishedJobSendsNothing() throws Exception {
        Script script = new Script(OK, retryAfter(60), OK);
        clock.set(catchThrowableOfType(BlockedException.class, () -> thread(2, script))
                .block()
                .retryAt());

        assertThat(thread(2, script)).hasSize(2).isEqualTo(thread(2, script));
        assertThat(script.calls).isEqualTo(3);
    }

    static Stream<Object> unknownOutcomes() {
        ConnectException secondTry = new ConnectException();
        secondTry.addSuppressed(new IOException("unexpected end of stream"));
        return Stream.of(
                new HttpTimeoutException("timed out"),
                new IOException("reset"),
                new IllegalStateException(),
                unsent(secondTry),
                unsent(new IOException("reset")),
                new ConnectException(),
                new ConnectException("Failed to connect to api.x.com/192.0.2.1:443"),
                new ConnectException("Connect to https://cdn.example.com:443 failed"),
                new UnknownHostException("api.x.com: Name or service not known"),
                reply(500, ""),
                reply(303, ""),
                reply(404, "").afterRedirect());
    }

    @ParameterizedTest
    @MethodSource("unknownOutcomes")
    void aStepThatMayHaveBeenCarriedOutIsNeverSentAgain(Object outcome) {
        Script script = new Script(OK, outcome, OK);

        for (int run = 0; run < 3; run++) {
            assertThat(catchThrowableOfType(UnknownOutcomeException.class, () -> thread(3, script))
                            .results())
                    .containsExactly("id1");
        }

        assertThat(script.calls).isEqualTo(2);
    }

    @Test
    void aUrlConnectionThatFailsToConnectOnItsSilentSecondTryIsUnknown() throws Exception {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        URI uri = URI.create("http://127.0.0.1:" + server.getLocalPort());
        new Thread(() -> {
                    try (Socket socket = server.accept();
                            server) {
                        socket.getInputStream().read();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                })
                .start();
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
        connection.setRequestMethod("POST");

        assertThatThrownBy(() -> run().send(TWEET, connection::getInputStream))
                .isInstanceOf(UnknownOutcomeException.class)
                .hasCauseInstanceOf(ConnectException.class);
    }

    private static IOException unsent(IOException failure) {
        Connections.markUnsent(failure);
        return failure;
    }

    static Stream<Object> harmlessFailures() {
        return Stream.of(
                unsent(new ConnectException()),
                unsent(new UnknownHostException("api.x.com: Name or service not known")),
                new UncheckedIOException(unsent(new UnknownHostException())),
                reply(401, ""));
    }

    @ParameterizedTest
    @MethodSource("harmlessFailures")
    void aStepThatChangedNothingFailsAndIsSentByTheNextRun(Object outcome) throws Exception {
        Script script = new Script(OK, outcome, OK);

        assertThatThrownBy(() -> thread(2, script))
                .isInstanceOf(outcome instanceof Reply ? StepRejectedException.class : outcome.getClass());

        assertThat(thread(2, script)).hasSize(2);
        assertThat(script.calls).isEqualTo(3);
    }

    @Test
    void aRejectionHasTheBodyButNotInItsMessage() {
        StepRejectedException rejection = catchThrowableOfType(
                StepRejectedException.class, () -> run().send(TWEET, () -> reply(401, "bad token abc")));

        assertThat(rejection.status()).isEqualTo(401);
        assertThat(rejection.body()).isEqualTo("bad token abc");
        assertThat(rejection).hasMessageNotContaining("abc");
    }

    @Test
    void aReadThatTimedOutIsSentAgain() throws Exception {
        Call read = Call.of("GET", "https://api.x.com/2/users/me");
        Script script = new Script(new HttpTimeoutException("timed out"), OK);

        assertThatThrownBy(() -> run().send(read, script)).isInstanceOf(HttpTimeoutException.class);

        assertThat(run().send(read, script, Reply::body)).isEqualTo("{}");
    }

    @Test
    void aRunThatDiesAtAnyMomentLeavesProgressFromWhichNoStepIsRepeated() throws Exception {
        List<String> whileSending = new ArrayList<>();
        thread(2, () -> {
            whileSending.add(saves.getLast());
            return OK;
        });

        assertThat(saves).containsExactly("[null]", "[\"id1\"]", "[\"id1\",null]", "[\"id1\",\"id2\"]");
        assertThat(whileSending).containsExactly("[null]", "[\"id1\",null]");
    }

    @Test
    void aStepIsNotSentIfProgressCannotBeSaved() {
        Script script = new Script(OK);
        Steps steps = guard.steps("thread", null, progress -> {
            throw new IllegalStateException("no database");
        });

        assertThatThrownBy(() -> steps.send(TWEET, script)).hasMessage("no database");
        assertThat(script.calls).isZero();
    }

    @Test
    void aJobThatFailsGivesBackItsRoom() {
        spend(12);

        assertThatThrownBy(() -> thread(5, new Script(unsent(new ConnectException()))))
                .isInstanceOf(ConnectException.class);

        assertThat(guard.reserve(nCopies(4, TWEET.job("other"))).isRight()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "\"],null]", "é😀\n\\\0"})
    void anyResultComesBackAsItWas(String result) {
        run().send(TWEET, () -> OK, reply -> result);

        assertThat(run().results()).containsExactly(result);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[", "[\"1\"", "{}", "null", "[1]", "[null,\"1\"]", "[][]", "done"})
    void damagedProgressIsAnErrorAndNoFreshStart(String progress) {
        assertThatIllegalArgumentException().isThrownBy(() -> guard.steps("thread", progress, saves::add));
    }
}
