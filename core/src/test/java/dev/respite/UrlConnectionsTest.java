package dev.respite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.http.UrlConnections;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A lambda that posts with {@link HttpURLConnection}, which has no timeout by default. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class UrlConnectionsTest extends Scenario {
    private final Queue<Answer> script = new ConcurrentLinkedQueue<>();

    @AutoClose
    private final LoopbackServer server = LoopbackServer.start(clock, request -> script.remove());

    private final Guard guard = guard(Platforms.HTTP).build();
    private final Call call = Call.of("POST", server.uri("/posts")).account("a");

    private HttpURLConnection post() throws IOException {
        var connection = (HttpURLConnection) call.uri().toURL().openConnection();
        connection.setDoOutput(true);
        connection.getOutputStream().write("hello".getBytes(UTF_8));
        return connection;
    }

    private static byte[] unfinished(String status) {
        return ("HTTP/1.1 " + status + "\r\nContent-Length: 99\r\n\r\n{").getBytes(UTF_8);
    }

    @Test
    void theHeadersOfARefusalThatStallsOrBreaksOffStartItsBlock() throws Exception {
        byte[] refusal = unfinished("429 Slow\r\nRetry-After: 60");
        for (Answer answer : List.of(Answer.stall(refusal), Answer.raw(refusal))) {
            script.add(answer);

            var block = guard.attempt(call, () -> UrlConnections.reply(post())).getLeft();

            assertThat(block.until()).isEqualTo(clock.instant().plusSeconds(60));
            clock.set(block.until());
        }
        assertThat(server.requests()).isEqualTo(2);
    }

    @Test
    void anErrorKeepsItsBodyAndOneThatStalledDoesNotPassForWhole() throws Exception {
        String text = "é".repeat(100_000);
        script.add(Response.of(400, text));
        assertThat(UrlConnections.reply(post()).body()).isEqualTo(text);

        script.add(Answer.stall(unfinished("503 Down\r\nRetry-After: 1")));
        Reply stalled = UrlConnections.reply(post());
        assertThatThrownBy(stalled::body).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void theExceptionOfALimitStartsItsBlockAndRepeatsNothingSinceItHidesARedirect() {
        script.add(Response.of(303, "").withHeader("Location", "/posts"));
        script.add(Response.of(429, ""));

        Throwable failure = catchThrowable(() -> guard.execute(call, () -> post().getInputStream()));

        assertThat(failure).isInstanceOf(IOException.class).hasMessageContaining("429");
        assertThat(server.requests("POST")).isEqualTo(1);
        assertThat(guard.check(call)).isPresent();
        assertThat(Respite.of(Platforms.HTTP).retryPredicate()).rejects(failure);
    }
}
