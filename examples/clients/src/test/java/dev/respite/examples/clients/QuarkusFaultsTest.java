package dev.respite.examples.clients;

import static dev.respite.examples.clients.Scenario.blockIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.client.Entity;
import jakarta.ws.rs.client.WebTarget;
import java.io.InputStream;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Quarkus reads a body before any filter runs, and runs the filters even if that fails. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QuarkusFaultsTest {
    @AutoClose
    private final Scenario on = new Scenario(Api.META);

    private WebTarget guarded(String url) {
        return on.closing(Recipes.jaxRs(on.guard, Posts.quarkus())).target(url);
    }

    private static Throwable failureOfAPost(WebTarget target) {
        return catchThrowable(() -> target.request().post(Entity.text("Hello")));
    }

    private static byte[] unfinished(int status, int retryAfter) {
        return "HTTP/1.1 %d \r\nRetry-After: %d\r\nContent-Length: 99\r\n\r\n{"
                .formatted(status, retryAfter)
                .getBytes(UTF_8);
    }

    @Test
    void aStalledRefusalEndsItsCallStartsItsBlockAndIsHungUpOn() throws Exception {
        LoopbackServer stalling = on.closing(LoopbackServer.start(on.clock, _ -> Answer.stall(unfinished(429, 7200))));
        WebTarget target = guarded(stalling.uri("/1234/feed").toString());

        assertThat(failureOfAPost(target)).isInstanceOf(ProcessingException.class);

        assertThat(blockIn(failureOfAPost(target))).isPresent();
        assertThat(stalling.requests()).isOne();
        assertThat(stalling.awaitNoStalls(Duration.ofSeconds(10))).isZero();
    }

    @Test
    void aStalledRefusalOfACallThatReturnsAStreamIsHungUpOn() throws Exception {
        LoopbackServer stalling = on.closing(LoopbackServer.start(on.clock, _ -> Answer.stall(unfinished(429, 7200))));
        WebTarget target = guarded(stalling.uri("/1234/feed").toString());

        Throwable failure = catchThrowable(() -> target.request().get(InputStream.class));

        assertThat(blockIn(failure)).isPresent();
        assertThat(stalling.awaitNoStalls(Duration.ofSeconds(10))).isZero();
    }

    @Test
    void aStalledRefusalOfACallThatReturnsAStreamIsRepeated() throws Exception {
        on.script(Answer.stall(unfinished(429, 2)));

        try (InputStream body = guarded(on.url("/1234/feed")).request().get(InputStream.class)) {
            assertThat(body).hasContent(on.api.success().body());
        }
        assertThat(on.received).hasSize(2);
    }

    @Test
    void aRefusalThatBreaksOffIsNotRepeatedBehindTheCallersException() {
        on.script(Answer.raw(unfinished(429, 2)));

        assertThat(failureOfAPost(guarded(on.url("/1234/feed")))).isInstanceOf(ProcessingException.class);
        assertThat(on.received).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stalls", "breaks off", "never comes"})
    void aRepeatFailsIfItsReply(String fault) {
        on.script(
                on.api.shortWait(),
                switch (fault) {
                    case "stalls" -> Answer.stall(unfinished(429, 2));
                    case "breaks off" -> Answer.raw(unfinished(200, 0));
                    default -> Answer.drop();
                });

        Throwable failure = failureOfAPost(guarded(on.url("/1234/feed")));

        assertThat(failure).isInstanceOf(ProcessingException.class);
        assertThat(blockIn(failure)).isEmpty();
        assertThat(on.received).hasSize(2);
    }
}
