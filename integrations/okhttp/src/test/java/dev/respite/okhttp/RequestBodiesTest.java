package dev.respite.okhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.http.Call;
import java.io.IOException;
import java.util.function.Function;
import okhttp3.MediaType;
import okhttp3.MultipartBody;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.BufferedSink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import retrofit2.Retrofit;
import retrofit2.http.Body;
import retrofit2.http.Headers;
import retrofit2.http.POST;

/** What the guard learns of a request, and that learning it uses up no stream. */
class RequestBodiesTest extends Scenario {
    private static final String FORM = "application/x-www-form-urlencoded";

    interface Feed {
        @POST("posts")
        @Headers("Content-Type: " + FORM)
        retrofit2.Call<ResponseBody> publish(@Body RequestBody form);
    }

    private static RequestBody stream(boolean saysOneShot) {
        return stream(saysOneShot, "streamed".length());
    }

    private static RequestBody stream(boolean saysOneShot, long length) {
        Buffer once = new Buffer().writeUtf8("streamed");
        return new RequestBody() {
            @Override
            public MediaType contentType() {
                return MediaType.get("application/json");
            }

            @Override
            public long contentLength() {
                return length;
            }

            @Override
            public void writeTo(BufferedSink sink) throws IOException {
                sink.writeAll(once);
            }

            @Override
            public boolean isOneShot() {
                return saysOneShot;
            }
        };
    }

    private static RequestBody upload(RequestBody file, String token) {
        return new MultipartBody.Builder()
                .setType(MultipartBody.FORM)
                .addFormDataPart("source", "a.json", file)
                .addFormDataPart("access_token", token)
                .build();
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "multipart", "retrofit", "header"})
    void aTokenIsFoundWhereverItTravels(String place) throws Exception {
        Feed feed = new Retrofit.Builder()
                .baseUrl(server.uri("/").toString())
                .build()
                .create(Feed.class);
        Function<String, Request.Builder> as = token -> switch (place) {
            case "text" -> get().post(RequestBody.create("access_token=" + token, MediaType.get(FORM)));
            case "multipart" -> get().post(upload(stream(false), token));
            case "retrofit" ->
                feed.publish(RequestBody.create("access_token=" + token, null))
                        .request()
                        .newBuilder();
            default -> post().header("Access-Token", token);
        };
        script(tooMany(900));

        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> status(client, as.apply("one"))).isInstanceOf(BlockedIOException.class);
        }
        assertThat(status(client, as.apply("two"))).isEqualTo(200);
        assertThat(server.requests()).isEqualTo(2);
    }

    @Test
    void aStreamThatDoesNotSaySoIsLeftUnread() throws Exception {
        status(client, get().post(stream(false)));
        status(client, get().post(upload(stream(false), "one")));

        assertThat(received).hasSize(2).allMatch(request -> request.body().contains("streamed"));
    }

    @Test
    void aFormWithAOneShotPartIsNotSentAgain() {
        script(tooMany(1));

        assertThatThrownBy(() -> status(client, get().post(upload(stream(true), "one"))))
                .isInstanceOf(BlockedIOException.class);
        assertThat(server.requests()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStreamOfUnknownLengthIsNotSentAgainThoughItDoesNotSaySo(boolean inAForm) {
        script(tooMany(1));
        RequestBody body = stream(false, -1);

        assertThatThrownBy(() -> status(client, get().post(inAForm ? upload(body, "one") : body)))
                .isInstanceOf(BlockedIOException.class);
        assertThat(server.requests()).isEqualTo(1);
    }

    @Test
    void aTagGivesTheJobTenantAndTarget() {
        Request request = post().header("Authorization", "Bearer one")
                .tag(CallTag.class, call -> call.job("post-1").tenant("acme").target("7"))
                .build();

        assertThat(GuardInterceptor.describe(request))
                .extracting(Call::job, Call::tenant, Call::target)
                .containsExactly("post-1", "acme", "7");
    }
}
