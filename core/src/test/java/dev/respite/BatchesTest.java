package dev.respite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Allowance;
import dev.respite.platform.Platforms;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A batch is checked and charged by its items, and each item's reply is read. */
class BatchesTest extends Scenario {
    private static final String GRAPH = "https://graph.facebook.com/";
    private static final String YOUTUBE = "https://youtube.googleapis.com/";
    private static final String MIXED = "multipart/mixed; boundary=\"b\"";
    private static final String QUOTA = "403 Forbidden\r\n\r\n{'error':{'errors':[{'reason':'quotaExceeded'}]}}";
    private static final String TWO_ACCOUNTS =
            "[{'method':'get','relative_url':'v21.0/act_1/ads?fields=insights{spend}'},{'method':'POST','relative_url':'/act_2/ads','body':'name=x'}]"
                    .replace('\'', '"');
    private static final Call VIDEOS =
            Call.of("GET", YOUTUBE + "youtube/v3/videos").account("a");
    private static final Call SEARCH =
            Call.of("GET", YOUTUBE + "youtube/v3/search").account("a");

    private final Guard youTube = guard(Platforms.YOUTUBE).build();
    private final Guard meta = guard(Platforms.META).build();

    private static String multipart(String idPrefix, List<String> messages) {
        return IntStream.range(0, messages.size())
                .mapToObj(i -> "--b\r\nContent-Type: application/http\r\nContent-ID: <" + idPrefix + i + ">\r\n\r\n"
                        + messages.get(i) + "\r\n")
                .collect(joining("", "", "--b--\r\n"));
    }

    private static Call googleBatch(List<String> requests) {
        return Call.of("POST", YOUTUBE + "batch")
                .content(MIXED, multipart("", requests).getBytes(UTF_8));
    }

    private static Reply googleReply(String... items) {
        List<String> messages = Stream.of(items).map(item -> "HTTP/1.1 " + item).toList();
        return reply(200, multipart("response-", messages), "Content-Type: " + MIXED);
    }

    private static Call ads(int account) {
        return Call.of("GET", GRAPH + "v21.0/act_" + account + "/ads").account("a");
    }

    private static String usage(int account, int percent, int minutes) {
        return "x-business-use-case-usage: {\"" + account + "\":[{\"type\":\"ads_management\",\"call_count\":" + percent
                + ",\"estimated_time_to_regain_access\":" + minutes + "}]}";
    }

    @Test
    void aGoogleBatchPaysForEachItem() {
        Guard limited = guard(Platforms.YOUTUBE).budget("units", 120).build();
        List<String> items = Stream.concat(
                        Collections.nCopies(50, "GET /youtube/v3/videos?id=1 HTTP/1.1\r\n\r\n").stream(),
                        Stream.of(
                                "POST " + YOUTUBE + "youtube/v3/playlists HTTP/1.1\r\n\r\n{}",
                                "GET /youtube/v3/search"))
                .toList();
        assertThat(countAdmitted(limited, googleBatch(items), 2)).isEqualTo(1);
        assertThat(limited.budgets(VIDEOS)).extracting(Allowance::used).containsExactly(100L);
        assertThat(limited.budgets(SEARCH)).extracting(Allowance::used).containsExactly(1L);
    }

    @Test
    void aGoogleItemStartsTheBlockOfItsOwnBucketAndTheBatchIsNotResent() throws Exception {
        Call batch = googleBatch(List.of("GET /youtube/v3/search", "GET /youtube/v3/videos"));
        Script send = new Script(googleReply("200 OK\r\n\r\n{}", QUOTA));
        assertThat(youTube.execute(batch, send).status()).isEqualTo(200);
        assertThat(send.calls).isEqualTo(1);
        assertThat(List.of(VIDEOS, batch)).allMatch(call -> youTube.check(call).isPresent());
        assertThat(List.of(SEARCH, googleBatch(List.of("GET /youtube/v3/search"))))
                .allMatch(call -> goes(youTube, call));
    }

    @Test
    void aBatchThatIsRefusedAsAWholeIsNotResentEither() {
        Script send = new Script(retryAfter(2), OK);

        assertThatThrownBy(() -> youTube.execute(googleBatch(List.of("GET /youtube/v3/videos")), send))
                .isInstanceOf(BlockedException.class);
        assertThat(send.calls).isEqualTo(1);
    }

    @Test
    void aLinkPreviewPostedToMetasRootIsNoBatchAndIsRetried() throws Exception {
        Call preview = Call.of("POST", GRAPH + "v21.0/?id=https%3A%2F%2Fexample.com&scrape=true");

        assertThat(meta.execute(preview, new Script(retryAfter(2), OK)).status())
                .isEqualTo(200);
    }

    @Test
    void aBatchInsideALambdaThatNamesOnlyItsUrlIsChargedByItsItems() {
        Call batch = googleBatch(List.of("GET /youtube/v3/videos", "GET /youtube/v3/videos"));
        youTube.execute(Call.of("POST", batch.uri()), () -> youTube.execute(batch, () -> OK));
        assertThat(youTube.budgets(VIDEOS)).extracting(Allowance::used).containsExactly(2L);
    }

    @Test
    void googlesRepliesFindTheirRequestsInAnyOrder() {
        String body = "--b\nContent-ID: <response-1>\n\nHTTP/1.1 " + QUOTA
                + "\n--b\nContent-ID: <response-0>\n\nHTTP/1.1 200 OK\n\n--b--";
        youTube.attempt(
                googleBatch(List.of("GET /youtube/v3/search", "GET /youtube/v3/videos")),
                () -> reply(200, body, "Content-Type: " + MIXED));
        assertThat(goes(youTube, VIDEOS)).isFalse();
        assertThat(goes(youTube, SEARCH)).isTrue();
    }

    @Test
    void anItemsOwnTokenNamesItsAccount() {
        String videos = "GET /youtube/v3/videos\r\nAuthorization: Bearer ";
        Call batch = googleBatch(List.of(videos + "one", videos + "two")).accountFromToken(null);
        youTube.attempt(batch, () -> googleReply("200 OK", QUOTA.replace("quotaExceeded", "userRateLimitExceeded")));
        assertThat(youTube.check(googleBatch(List.of(videos + "two")).accountFromToken(null)))
                .isPresent();
        assertThat(youTube.check(googleBatch(List.of(videos + "one")).accountFromToken(null)))
                .isEmpty();
    }

    static Stream<Call> metaBatches() {
        String form = "access_token=t&batch=" + URLEncoder.encode(TWO_ACCOUNTS, UTF_8);
        String part = "--b\r\nContent-Disposition: form-data; name=\"batch\"\r\n\r\n" + TWO_ACCOUNTS + "\r\n--b--\r\n";
        return Stream.of(
                        Call.of("POST", GRAPH + "?" + form),
                        Call.of("POST", GRAPH + "v21.0/me")
                                .content("application/x-www-form-urlencoded", form.getBytes(UTF_8)),
                        Call.of("POST", GRAPH).content("multipart/form-data; boundary=b", part.getBytes(UTF_8)),
                        Call.of("POST", GRAPH)
                                .content(
                                        "application/json",
                                        ("{\"x\":[],\"batch\":" + TWO_ACCOUNTS + "}").getBytes(UTF_8)))
                .map(call -> call.account("a"));
    }

    @ParameterizedTest
    @MethodSource("metaBatches")
    void aMetaBatchWaitsOnlyForItsOwnAdAccounts(Call batch) {
        refuse(meta, ads(3), metaError(80004, usage(3, 100, 9)));
        assertThat(meta.check(batch)).isEmpty();
        refuse(meta, ads(2), metaError(80004, usage(2, 100, 9)));
        assertThat(meta.check(batch)).isPresent();
    }

    @ParameterizedTest
    @MethodSource("metaBatches")
    void aMetaItemBlocksItsOwnAdAccountAndTheBatchIsNotResent(Call batch) throws Exception {
        Script send = new Script(reply(200, "[null,{'code':400,'body':'{\\'error\\':{\\'code\\':80004}}'}]"));
        assertThat(meta.execute(batch, send).status()).isEqualTo(200);
        assertThat(send.calls).isEqualTo(1);
        assertThat(meta.check(ads(2))).isPresent();
        assertThat(meta.check(ads(1))).isEmpty();
    }

    @Test
    void theUsageOfOneAdAccountIsNotTakenForAnothers() {
        String items = "[{'code':200,'body':'{}'},{'code':400,'body':'{\\'error\\':{\\'code\\':100}}'}]";
        meta.attempt(metaBatches().findFirst().orElseThrow(), () -> reply(200, items, usage(1, 95, 0)));
        assertThat(meta.budgets(ads(1))).extracting(Allowance::budget).containsExactly("use-case");
        assertThat(meta.budgets(ads(2))).isEmpty();
    }

    @Test
    void aBatchThatIsCutOrGarbledAnywhereStillGoes() {
        Random random = new Random(17);
        String requests = multipart(
                "", List.of("GET /youtube/v3/videos HTTP/1.1\r\nA: b\r\n\r\n", "PUT /youtube/v3/videos\r\n\r\n{}"));
        for (int i = 0; i < 300; i++) {
            Call google = Call.of("POST", YOUTUBE + "batch")
                    .content(MIXED, garbled(requests, random).getBytes(UTF_8));
            Reply answer = reply(200, garbled(googleReply("200 OK", QUOTA).body(), random), "Content-Type: " + MIXED);
            assertThat(guard(Platforms.YOUTUBE)
                            .build()
                            .attempt(google.accountFromToken(null), () -> answer)
                            .get())
                    .isSameAs(answer);
            Call graph = Call.of("POST", GRAPH + "?batch=" + URLEncoder.encode(garbled(TWO_ACCOUNTS, random), UTF_8));
            assertThat(goes(meta, graph)).isTrue();
        }
    }

    private static String garbled(String text, Random random) {
        int from = random.nextInt(text.length());
        return text.substring(0, from) + text.substring(from + random.nextInt(text.length() - from + 1));
    }
}
