package dev.respite.sdks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.EmptyContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.restfb.DefaultFacebookClient;
import com.restfb.DefaultJsonMapper;
import com.restfb.DefaultWebRequestor;
import com.restfb.Version;
import com.restfb.exception.FacebookNetworkException;
import com.restfb.json.JsonObject;
import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.Respite;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Answer;
import dev.respite.testkit.Response;
import feign.Feign;
import feign.FeignException;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpClient;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each SDK hides, and what comes back of it. */
class ReadersTest extends Scenario {
    private Block blockFrom(Sdk sdk, Platform platform, Answer answer) throws Exception {
        script(answer);
        return guard(platform).build().attempt(call, () -> sdk.post(server)).getLeft();
    }

    private static Response spent(Response response, String prefix, int seconds) {
        return response.withHeader(prefix + "limit", "17")
                .withHeader(prefix + "remaining", "0")
                .withHeader(prefix + "reset", Long.toString(START.getEpochSecond() + seconds));
    }

    @Test
    void restFbsUseCaseHeaderGivesTheWait() throws Exception {
        Block block = blockFrom(
                Sdk.RESTFB,
                Platforms.META,
                json(400, "{\"error\":{\"message\":\"too many\",\"code\":80001}}")
                        .withHeader("X-Business-Use-Case-Usage", """
                                {"123":[{"type":"pages","call_count":100,"total_cputime":5,"total_time":7,\
                                "estimated_time_to_regain_access":19}]}"""));
        assertThat(block.rule()).isEqualTo("meta.use-case");
        assertThat(block.until()).isBetween(START.plusSeconds(19 * 60), START.plusSeconds(20 * 60));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "x-app-usage|{\"call_count\":100,\"total_cputime\":5,\"total_time\":7}",
                "x-page-usage|{\"call_count\":1,\"total_cputime\":95,\"total_time\":7}",
                "x-app-usage|{\"call_volume\":80,\"cpu_time\":3}",
                "x-ad-account-usage|{\"acc_id_util_pct\":9.67}"
            })
    void restFbsUsageIsWrittenBackAndItsSuccessesAreRead(String header, String usage) throws Exception {
        script(
                json(400, "{\"error\":{\"message\":\"no\",\"code\":100}}").withHeader(header, usage),
                json(200, "{}").withHeader(header, usage));
        Reply failure = new SdkReader().read(catchThrowable(() -> Sdk.RESTFB.post(server)));
        Reply success = new SdkReader().read(Sdk.RESTFB.post(server));
        assertThat(List.of(failure, success))
                .allSatisfy(reply -> assertThat(reply.headers()).containsEntry(header, usage));
    }

    @Test
    void restFbsBare429RefusesAReadButOnlyBlocksAWrite() throws Exception {
        script(tooMany(900), tooMany(900));
        Guard guard = guard(Platforms.META).build();
        assertThatThrownBy(() -> guard.attempt(call, () -> Sdk.RESTFB.post(server)))
                .isInstanceOf(FacebookNetworkException.class);
        assertThat(guard.check(call)).isPresent();
        Throwable read = catchThrowable(() -> Sdk.restFb(server).fetchObject("me", JsonObject.class));
        assertThat(Respite.of(Platforms.META).retryPredicate().test(read)).isTrue();
    }

    @Test
    void restFbOnAGuardedClientHidesNothing() {
        Guard guard = guard(Platforms.META).build();
        var requestor = new DefaultWebRequestor(guard.wrap(HttpClient.newHttpClient())) {};
        var facebook = Sdk.at(
                server, new DefaultFacebookClient(Sdk.TOKEN, requestor, new DefaultJsonMapper(), Version.LATEST));
        script(seeOther(), tooMany(900));

        assertThatThrownBy(() -> facebook.publish("123/feed", JsonObject.class))
                .isInstanceOf(FacebookNetworkException.class);
        assertThat(server.requests()).as("the redirect is not followed").isEqualTo(1);
        assertThatThrownBy(() -> facebook.publish("123/feed", JsonObject.class))
                .hasRootCauseInstanceOf(BlockedException.class);
        assertThat(guard.blocks().get(0).until()).isEqualTo(START.plusSeconds(900));
    }

    @Test
    void googlesQuotaErrorStopsUntilPacificMidnight() throws Exception {
        Block block = blockFrom(Sdk.GOOGLE, Platforms.YOUTUBE, json(403, """
                {"error":{"code":403,"message":"quota","errors":[{"domain":"youtube.quota","reason":"quotaExceeded"}]}}"""));
        assertThat(block.rule()).isEqualTo("youtube.quota");
        assertThat(block.until()).isEqualTo(Instant.parse("2026-03-11T07:00:00Z"));
    }

    @Test
    void googlesDailyLimitIsKnownByItsMessage() throws Exception {
        Block block = blockFrom(Sdk.GOOGLE, Platforms.YOUTUBE, json(429, """
                {"error":{"code":429,"status":"RESOURCE_EXHAUSTED","errors":[{"reason":"rateLimitExceeded"}],
                "message":"Quota exceeded for quota metric 'Search Queries' and limit 'Search Queries per day'",
                "details":[{"reason":"RATE_LIMIT_EXCEEDED","metadata":{"quota_unit":"1/d/{project}"}}]}}"""));
        assertThat(block.rule()).isEqualTo("youtube.bucket-day");
    }

    @Test
    void googlesHttpClientShowsThatItFollowedARedirect() throws Exception {
        script(seeOther(), tooMany(1), tooMany(1));
        var requests = new NetHttpTransport().createRequestFactory();
        GenericUrl url = new GenericUrl(server.uri("/posts"));
        var retries = Respite.of(Platforms.HTTP).retryPredicate();
        assertThat(retries.test(catchThrowable(requests.buildPostRequest(url, new EmptyContent())::execute)))
                .isFalse();
        assertThat(retries.test(catchThrowable(requests.buildGetRequest(url)::execute)))
                .isTrue();
    }

    @Test
    void aGuardSeesThatGooglesRefusedGetWasAPost() {
        script(seeOther(), tooMany(1));
        Guard guard = guard(Platforms.YOUTUBE).build();
        assertThatThrownBy(() -> guard.execute(call, () -> Sdk.google(server, request -> {})))
                .isInstanceOf(GoogleJsonResponseException.class);
        assertThat(server.requests("POST")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"x-rate-limit-", "x-user-limit-24hour-", "x-app-limit-24hour-"})
    void twitter4jsWindowHeadersGiveTheWait(String prefix) throws Exception {
        Block block = blockFrom(Sdk.TWITTER4J, Platforms.X, spent(json(429, "{}"), prefix, 600));
        assertThat(block.until()).isBetween(START.plusSeconds(600), START.plusSeconds(601));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "403|x.posting-cap|{\"errors\":[{\"code\":185,\"message\":\"over the \\\"daily\\\" limit\"}]}",
                "429|x.usage-cap|{\"title\":\"UsageCapExceeded\"}"
            })
    void twitter4jsBodyIsRebuilt(int status, String rule, String body) throws Exception {
        assertThat(blockFrom(Sdk.TWITTER4J, Platforms.X, json(status, body)).rule())
                .isEqualTo(rule);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSuccessThatSpendsTheWindowBlocksTheNextCall(boolean twitter4j) throws Exception {
        script(spent(json(200, "{\"id\":1}"), "x-rate-limit-", 600));
        Guard guard = guard(Platforms.X).build();
        var result = guard.attempt(
                call,
                () -> twitter4j ? Sdk.TWITTER4J.post(server) : Sdk.feign(server).typed());
        assertThat(result.isRight()).isTrue();
        assertThat(guard.check(call).orElseThrow().until()).isBetween(START.plusSeconds(600), START.plusSeconds(601));
    }

    @Test
    void feignsStreamedAndGzippedResponseIsReadAndLeftWhole() throws Exception {
        String error = "{\"error\":{\"code\":4,\"error_subcode\":2207051}}";
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
            out.write(error.getBytes(UTF_8));
        }
        script(Answer.bytes(
                403,
                Map.of("Content-Encoding", List.of("gzip"), "Transfer-Encoding", List.of("chunked")),
                zipped.toByteArray()));
        Guard guard = guard(Platforms.META).build();
        try (feign.Response response = guard.execute(call, Sdk.feign(server)::raw)) {
            assertThat(response.body().asInputStream()).hasContent(error);
        }
        assertThat(guard.blocks()).extracting(Block::rule).containsExactly("meta.spam-verdict");
    }

    @Test
    void feignSendsAPostWithNoBodyOnce() {
        Sdk.Api api = Sdk.feign(server);
        script(Answer.drop());
        assertThatThrownBy(api::postNothing).isInstanceOf(FeignException.class);
        assertThat(server.requests()).isEqualTo(1);
    }

    @Test
    void feignStillRedirectsReads() {
        script(seeOther());
        assertThat(Sdk.feign(server).get()).isEqualTo("{\"id\":1}");
    }

    @Test
    void feignResendsWithoutTheCapability() {
        script(Answer.drop());
        Feign.builder().target(Sdk.Api.class, server.uri("").toString()).post("hi");
        assertThat(server.requests("POST")).isEqualTo(2);
    }
}
