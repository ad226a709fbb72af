package dev.respite.examples.clients;

import static dev.respite.examples.clients.Scenario.blockIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.APIException;
import com.facebook.ads.sdk.APINode;
import com.facebook.ads.sdk.APIRequest;
import com.facebook.ads.sdk.AdAccount;
import com.facebook.ads.sdk.Campaign;
import com.facebook.ads.sdk.Targeting;
import dev.respite.sdks.GuardedMeta;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class GuardedMetaTest {
    private final Scenario on = new Scenario(Api.META);
    private final APIContext context = on.metaContext("one");

    @AfterEach
    void stop() {
        on.close();
    }

    /** Without what HTTP leaves to the client: the boundary, and the length of each part. */
    private static String onTheWire(Request request) {
        return request.method()
                + request.uri()
                + request.header("User-Agent")
                + request.body().replaceAll("(?m)^--\\S+", "--").replaceAll("Content-Length: \\d+\r\n", "");
    }

    @ParameterizedTest
    @CsvSource({"GET,true", "POST,true", "POST,false", "DELETE,true", "DELETE,false"})
    void requestsAreThoseOfTheSdksOwnExecutor(String method, boolean upload, @TempDir Path folder) throws Exception {
        APIRequest<APINode> request = new APIRequest<APINode>(context, "act_1", "/ads", method)
                .setParam("name", "a&b = é+\"<")
                .setParam("count", 3)
                .setParam("nothing", null)
                .setParam("status", Campaign.EnumStatus.VALUE_PAUSED)
                .setParam("list", List.of("x y", Campaign.EnumStatus.VALUE_ACTIVE, new Targeting().setFieldAgeMin(18L)))
                .setParam("map", Map.of("link", "https://example.com/?a=1&b=<2>"));
        if (upload) {
            request.setParam(
                    "file", Files.writeString(folder.resolve("ads.csv"), "a,b").toFile());
            request.setParam("chunk", "bytes".getBytes(UTF_8));
        }
        request.requestField("insights{spend}");
        request.execute();
        GuardedMeta.install(on.guard);
        request.execute();
        assertThat(onTheWire(on.received.get(1))).isEqualTo(onTheWire(on.received.get(0)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aParametersNameCannotEndItsHeader(boolean upload) throws Exception {
        GuardedMeta.install(on.guard);
        new APIRequest<APINode>(context, "1234", "/feed", "POST")
                .setParam("message\"\r\n\r\né", "Hello")
                .setParam("source", upload ? new byte[1] : "text")
                .execute();
        assertThat(on.received.getFirst().body()).contains("name=\"message%22%0D%0A%0D%0Aé\"\r\n");
    }

    @ParameterizedTest
    @CsvSource({"GET,false", "POST,false", "POST,true"})
    void aSocketFactoryThatIsSetAfterTheGuardApplies(String method, boolean upload) throws Exception {
        SSLSocketFactory trustsLoopback = HttpsURLConnection.getDefaultSSLSocketFactory();
        HttpsURLConnection.setDefaultSSLSocketFactory((SSLSocketFactory) SSLSocketFactory.getDefault());
        try {
            GuardedMeta.install(on.guard);
        } finally {
            HttpsURLConnection.setDefaultSSLSocketFactory(trustsLoopback);
        }
        new APIRequest<APINode>(context, "1234", "/feed", method)
                .setParam("source", upload ? new byte[1] : "text")
                .execute();
        assertThat(on.received).hasSize(1);
    }

    @Test
    void anErrorThatIsNoLimitArrivesAsItDoesUnguarded() {
        GuardedMeta.install(on.guard);
        on.script(Api.meta(100).withHeader("x-fb-trace-id", "trace"));
        APIException failure =
                catchThrowableOfType(APIException.FailedRequestException.class, Posts.meta(context)::call);
        assertThat(failure.getRawResponse()).isEqualTo(Api.meta(100).body());
        assertThat(failure.getHeader()).contains("\"x-fb-trace-id\":[\"trace\"]", "HTTP/1.1 400");
    }

    @ParameterizedTest
    @CsvSource({"POST,0,false", "POST,1,false", "DELETE,0,false", "DELETE,1,false", "POST,1,true"})
    void aDroppedWriteIsSentOnceOnANewOrAPooledConnection(String method, int earlier, boolean upload) throws Exception {
        GuardedMeta.install(on.guard);
        APIRequest<APINode> write = new APIRequest<APINode>(context, "1234", "/feed", method)
                .setParam("source", upload ? new byte[1] : "text");
        for (int i = 0; i < earlier; i++) {
            write.execute();
        }
        on.script(Answer.drop());

        Throwable failure = catchThrowable(write::execute);

        assertThat(failure).isInstanceOf(APIException.FailedRequestException.class);
        assertThat(blockIn(failure)).isEmpty();
        assertThat(on.received).hasSize(earlier + 1);
        assertThat(write.execute()).isNotNull();
    }

    @Test
    void aWritesExpiredTokenArrivesWithItsBody() {
        GuardedMeta.install(on.guard);
        String expired = "{\"error\":{\"code\":190}}";
        on.script(Api.json(401, expired).withHeader("WWW-Authenticate", "OAuth \"Facebook Platform\""));

        var failure = catchThrowableOfType(APIException.FailedRequestException.class, Posts.meta(context)::call);

        assertThat(failure.getRawResponse()).isEqualTo(expired);
        assertThat(on.received).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 302 \r\nLocation: /elsewhere\r\nContent-Length: 0\r\n\r\n",
                "HTTP/1.1 200 \r\nContent-Length: 99\r\n\r\n{\"id\":\"1\"}",
                "HTTP"
            })
    void aWriteWithoutAWholeAnswerOfItsOwnFails(String reply) {
        GuardedMeta.install(on.guard);
        on.script(Answer.raw(reply.getBytes(UTF_8)));

        Throwable failure = catchThrowable(Posts.meta(context)::call);

        assertThat(failure).isInstanceOf(APIException.FailedRequestException.class);
        assertThat(blockIn(failure)).isEmpty();
        assertThat(on.received).hasSize(1);
    }

    @Test
    void onlyTheRefusedPageOfAListIsAskedForAgain() throws Exception {
        GuardedMeta.install(on.guard);
        String next = context.getEndpointBase() + "/v24.0/act_1/campaigns?after=1&access_token=one";
        on.script(
                Api.json(200, "{\"data\":[{\"id\":\"1\"}],\"paging\":{\"next\":\"" + next + "\"}}"),
                on.api.shortWait(),
                Api.json(200, "{\"data\":[{\"id\":\"2\"}]}")
                        .withHeader("x-ad-account-usage", "{\"acc_id_util_pct\":40}"));
        var ids = new StringBuilder();
        new AdAccount("1", context)
                .getCampaigns()
                .execute()
                .withAutoPaginationIterator(true)
                .forEach(campaign -> ids.append(campaign.getId()));
        assertThat(ids).hasToString("12");
        assertThat(on.received)
                .extracting(request -> request.uri().getQuery().contains("after"))
                .containsExactly(false, true, true);
        assertThat(on.guard.budgets())
                .anySatisfy(budget -> assertThat(budget.toString()).contains("ad-account"));
    }

    @Test
    void aTokenBehindALargeFileNamesTheAccount(@TempDir Path folder) throws IOException {
        GuardedMeta.install(on.guard);
        Path photo = Files.write(folder.resolve("photo.png"), new byte[2_000_000]);
        on.script(Api.meta(17));
        APIContext other = on.metaContext("two");
        assertThat(List.of(context, other, context))
                .map(user -> blockIn(catchThrowable(() -> new APIRequest<APINode>(user, "1234", "/photos", "POST")
                                .setParam("a", photo.toFile())
                                .execute()))
                        .isPresent())
                .containsExactly(true, false, true);
        assertThat(on.received).hasSize(2);
    }

    @Test
    void aFunctionNamesTheAccount() {
        GuardedMeta.install(on.guard, (from, call) -> call.account(from.equals(context) ? "42" : "other"));
        on.script(Api.meta(17));
        assertThat(blockIn(catchThrowable(Posts.meta(context)::call))
                        .orElseThrow()
                        .scope()
                        .account())
                .isEqualTo("42");
    }

    @Test
    void theHeadersOfAStalledRefusalStartItsBlock() {
        GuardedMeta.install(on.guard);
        on.script(Answer.stall("HTTP/1.1 429 \r\nRetry-After: 7200\r\nContent-Length: 99\r\n\r\n{".getBytes(UTF_8)));
        assertThat(blockIn(
                        catchThrowable(() -> new AdAccount("1", context).get().execute())))
                .isPresent();
    }

    @Test
    void theConnectionOfAReadsStalledRefusalIsClosed() throws Exception {
        GuardedMeta.install(on.guard);
        byte[] unfinished = "HTTP/1.1 429 \r\nRetry-After: 7200\r\nContent-Length: 99\r\n\r\n{".getBytes(UTF_8);
        LoopbackServer stalling = on.closing(LoopbackServer.startHttps(on.clock, _ -> Answer.stall(unfinished)));
        String url = stalling.uri("/me").toString();

        assertThat(blockIn(catchThrowable(() -> APIRequest.getExecutor().sendGet(url, Map.of(), context))))
                .isPresent();
        assertThat(stalling.awaitNoStalls(Duration.ofSeconds(20))).isZero();
    }
}
