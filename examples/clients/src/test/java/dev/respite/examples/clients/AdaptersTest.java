package dev.respite.examples.clients;

import static dev.respite.examples.clients.Scenario.START;
import static dev.respite.examples.clients.Scenario.blockIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.javanet.NetHttpTransport;
import dev.respite.examples.clients.Adapter.Sender;
import dev.respite.sdks.GuardedGoogle;
import dev.respite.testkit.Answer;
import dev.respite.testkit.Request;
import dev.respite.testkit.Response;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What can go wrong around a client, beyond the cases that every client is put through. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AdaptersTest {
    private static final String FORM = "message=Hello&access_token=one";

    private final Scenario on = new Scenario(Api.META);

    @AfterEach
    void stop() {
        on.close();
    }

    private static Answer stalled429(int retryAfter) {
        return Answer.stall(
                ("HTTP/1.1 429 \r\nRetry-After: " + retryAfter + "\r\nContent-Length: 99\r\n\r\n{").getBytes(UTF_8));
    }

    @ParameterizedTest
    @EnumSource(names = "QUARKUS", mode = EnumSource.Mode.EXCLUDE)
    void theHeadersOfAStalledRefusalStartItsBlock(Adapter adapter) {
        try (Scenario x = new Scenario(Api.X)) {
            x.script(stalled429(7200));
            assertThat(blockIn(catchThrowable(() -> adapter.connect(x).post(FORM))))
                    .hasValueSatisfying(block -> assertThat(block.until()).isEqualTo(START.plusSeconds(7200)));
            assertThat(x.received).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = "QUARKUS", mode = EnumSource.Mode.EXCLUDE)
    void aStalledRefusalIsRetriedOnAnotherConnection(Adapter adapter) throws Exception {
        try (Scenario x = new Scenario(Api.X)) {
            x.script(stalled429(2));
            assertThat(adapter.connect(x).post(FORM).body())
                    .isEqualTo(Api.X.success().body());
            assertThat(x.received).extracting(Request::body).containsExactly(FORM, FORM);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTokenInAFormNamesTheAccount(Adapter adapter) throws Exception {
        on.script(Api.meta(17));
        Sender sender = adapter.connect(on);
        assertThat(blockIn(catchThrowable(() -> sender.post(FORM)))).isPresent();
        assertThat(sender.post("access_token=two").status()).isEqualTo(200);
        assertThat(blockIn(catchThrowable(() -> sender.post(FORM)))).isPresent();
        assertThat(on.received).extracting(Request::account).containsExactly("one", "two");
    }

    @ParameterizedTest
    @EnumSource
    void aRefusedStreamIsNotSentAgain(Adapter adapter) {
        on.script(on.api.shortWait());
        Throwable failure =
                catchThrowable(() -> adapter.connect(on).post(new ByteArrayInputStream(FORM.getBytes(UTF_8))));
        assertThat(blockIn(failure)).isPresent();
        assertThat(on.received).extracting(Request::body).containsExactly(FORM);
    }

    @ParameterizedTest
    @EnumSource
    void theLastAttemptEndsInABlock(Adapter adapter) {
        on.script(on.api.shortWait(), on.api.shortWait(), on.api.shortWait());
        assertThat(blockIn(catchThrowable(() -> adapter.connect(on).post(FORM))))
                .isPresent();
        assertThat(on.received).hasSize(3);
    }

    @ParameterizedTest
    @EnumSource
    void aRedirectedWriteIsNeverRepeatedOrCalledBlocked(Adapter adapter) {
        Sender sender = adapter.connect(on);
        for (int status : new int[] {301, 302, 303}) {
            on.script(Response.of(status, "").withHeader("Location", "/moved"), on.api.shortWait());
            on.received.clear();
            assertThat(blockIn(catchThrowable(() -> sender.post(FORM)))).isEmpty();
            assertThat(on.received)
                    .filteredOn(request -> request.method().equals("POST"))
                    .hasSize(1);
            on.forgetScript();
        }
    }

    @ParameterizedTest
    @EnumSource
    void anOutageIsNotRetried(Adapter adapter) throws Exception {
        on.script(Response.of(503, "down").withHeader("Retry-After", "0"));
        assertThat(adapter.connect(on).post(FORM)).isEqualTo(Response.of(503, "down"));
        assertThat(on.received).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void theCallerGetsEveryByteThatTheRulesLookedAt(Adapter adapter) throws Exception {
        Sender sender = adapter.connect(on);
        for (int status : new int[] {200, 400}) {
            String body = "{\"error\":{\"code\":100,\"message\":\"" + "é".repeat(200_000) + "\"}}";
            on.script(Api.json(status, body));
            assertThat(sender.post(FORM)).isEqualTo(Response.of(status, body));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aGzippedRefusalIsRead(Adapter adapter) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(on.api.cap().body().getBytes(UTF_8));
        }
        on.script(Answer.bytes(400, Map.of("Content-Encoding", List.of("gzip")), bytes.toByteArray()));
        assertThat(blockIn(catchThrowable(() -> adapter.connect(on).post(FORM))))
                .hasValueSatisfying(block -> assertThat(block.rule()).isEqualTo("meta.app-limit"));
    }

    @ParameterizedTest
    @EnumSource
    void usageOnASuccessCounts(Adapter adapter) throws Exception {
        on.script(on.api.success().withHeader("x-app-usage", "{\"call_count\":40}"));
        adapter.connect(on).post(FORM);
        assertThat(on.guard.budgets())
                .anySatisfy(budget -> assertThat(budget.toString()).contains("app-usage"));
    }

    /** Each post is numbered, and the server notes those that it has not refused. */
    @ParameterizedTest
    @EnumSource
    void aSeededRunOfFaultsDuplicatesNothingAndLosesNoConnection(Adapter adapter) throws Exception {
        Answer truncated = Answer.raw("HTTP/1.1 200 \r\nContent-Length: 99\r\n\r\n{".getBytes(UTF_8));
        List<Answer> endings = List.of(on.api.success(), Answer.drop(), truncated, Api.meta(100), Response.of(503, ""));
        Random random = new Random(17);
        Sender sender = adapter.connect(on);
        for (int post = 0; post < 60; post++) {
            int refusals = random.nextInt(3);
            for (int i = 0; i < refusals; i++) {
                on.script(on.api.shortWait());
            }
            on.script(endings.get(random.nextInt(endings.size())));
            on.received.clear();
            String form = FORM + post;
            assertThat(blockIn(catchThrowable(() -> sender.post(form)))).isEmpty();
            assertThat(on.received).as("post %d", post).hasSize(refusals + 1);
            on.clock.advance(Duration.ofHours(1));
        }
        assertThat(sender.post(FORM).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PUT", "DELETE"})
    void googlesClientSendsADroppedWriteWithNoBodyOnce(String method) throws Exception {
        var requests = GuardedGoogle.wrap(on.guard, new NetHttpTransport()).createRequestFactory();
        GenericUrl url = new GenericUrl(on.url("/1234"));
        on.script(on.api.success(), Answer.drop());
        requests.buildRequest(method, url, null).execute().parseAsString();
        assertThat(catchThrowable(requests.buildRequest(method, url, null)::execute))
                .isNotNull();
        assertThat(on.received).extracting(Request::method).containsExactly(method, method);
    }
}
