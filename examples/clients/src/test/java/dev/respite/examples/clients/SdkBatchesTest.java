package dev.respite.examples.clients;

import static dev.respite.examples.clients.Scenario.TOKEN;
import static dev.respite.examples.clients.Scenario.blockIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.APIException;
import com.facebook.ads.sdk.AdAccount;
import com.facebook.ads.sdk.BatchRequest;
import com.google.api.client.googleapis.batch.json.JsonBatchCallback;
import com.google.api.client.googleapis.json.GoogleJsonError;
import com.google.api.client.http.HttpHeaders;
import com.google.api.services.youtube.YouTube;
import com.google.api.services.youtube.model.VideoListResponse;
import com.google.gson.Gson;
import dev.respite.http.Call;
import dev.respite.limit.Allowance;
import dev.respite.sdks.GuardedMeta;
import dev.respite.testkit.Response;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Batches as the SDKs write and read them. */
class SdkBatchesTest {
    private final List<String> outcomes = new ArrayList<>();

    private void fiftyReads(YouTube youTube) throws IOException {
        var batch = youTube.batch();
        for (int i = 0; i < 50; i++) {
            youTube.videos().list(List.of("id")).queue(batch, new JsonBatchCallback<VideoListResponse>() {
                @Override
                public void onSuccess(VideoListResponse videos, HttpHeaders headers) {
                    outcomes.add("ok");
                }

                @Override
                public void onFailure(GoogleJsonError error, HttpHeaders headers) {
                    outcomes.add(error.getErrors().get(0).getReason());
                }
            });
        }
        batch.execute();
    }

    private static Response fifty(Response item) {
        StringBuilder body = new StringBuilder();
        for (int i = 1; i <= 50; i++) {
            body.append("--batch_x\r\nContent-Type: application/http\r\nContent-ID: response-" + i + "\r\n\r\nHTTP/1.1 "
                    + item.status() + " X\r\nContent-Type: application/json\r\n\r\n" + item.body() + "\r\n");
        }
        return Response.of(200, body + "--batch_x--\r\n")
                .withHeader("Content-Type", "multipart/mixed; boundary=batch_x");
    }

    @Test
    void aGoogleBatchIsChargedReadAndHeldBack() throws IOException {
        try (Scenario on = new Scenario(Api.YOUTUBE)) {
            YouTube youTube = Posts.atLoopback(on, Recipes.youTube(on.guard, Posts.GOOGLE_CREDENTIALS));
            on.script(fifty(Api.json(200, "{}")), fifty(on.api.cap()));
            fiftyReads(youTube);
            assertThat(on.guard.budgets())
                    .filteredOn(budget -> budget.budget().equals("units"))
                    .extracting(Allowance::used)
                    .containsExactly(50L);

            fiftyReads(youTube);
            assertThat(outcomes).filteredOn("quotaExceeded"::equals).hasSize(50);
            assertThat(blockIn(catchThrowable(() -> fiftyReads(youTube))))
                    .hasValueSatisfying(
                            block -> assertThat(block.scope().bucket()).isEqualTo("units"));
            assertThat(on.received).hasSize(2);
        }
    }

    private static BatchRequest campaignsOf(APIContext context, String... adAccounts) {
        BatchRequest batch = new BatchRequest(context);
        for (String id : adAccounts) {
            new AdAccount(id, context).getCampaigns().addToBatch(batch);
        }
        return batch;
    }

    private static Response secondItemFails(int code) {
        return Api.json(
                200,
                "[{\"code\":200,\"body\":\"{}\"},{\"code\":400,\"body\":"
                        + new Gson().toJson(Api.meta(code).body()) + "}]");
    }

    @Test
    void aMetaBatchIsReadAndHeldBackByItsAdAccounts() throws APIException {
        try (Scenario on = new Scenario(Api.META)) {
            APIContext context = on.metaContext(TOKEN);
            GuardedMeta.install(on.guard);
            on.script(secondItemFails(80004), Api.json(200, "[null]"));
            assertThat(campaignsOf(context, "1", "2").execute()).last().isInstanceOf(APIException.class);
            assertThat(blockIn(catchThrowable(campaignsOf(context, "3", "2")::execute)))
                    .isPresent();
            assertThat(campaignsOf(context, "1").execute()).hasSize(1);
            assertThat(on.received).hasSize(2);
        }
    }

    @Test
    void theItemsThatAnUnguardedMetaBatchReturnsAreRead() throws APIException {
        try (Scenario on = new Scenario(Api.META)) {
            BatchRequest batch = campaignsOf(on.metaContext(TOKEN), "1", "2");
            on.script(secondItemFails(4));
            List<?> items = on.guard.execute(Call.of("POST", on.url("/")), () -> batch.execute());
            assertThat(items).hasSize(2);
            assertThat(on.guard.blocks()).extracting(block -> block.rule()).containsExactly("meta.app-limit");
            assertThat(on.received).hasSize(1);
        }
    }
}
