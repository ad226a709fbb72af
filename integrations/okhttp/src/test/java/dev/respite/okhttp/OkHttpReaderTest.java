package dev.respite.okhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.Respite;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import dev.respite.platform.Platforms;
import io.github.resilience4j.retry.Retry;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.junit.jupiter.api.Test;
import retrofit2.Retrofit;
import retrofit2.http.POST;
import retrofit2.http.Tag;

class OkHttpReaderTest extends Scenario {
    private static final String FLOOD = "{\"ok\":false,\"error_code\":429,\"parameters\":{\"retry_after\":37}}";

    interface Posts {
        @POST("posts")
        retrofit2.Call<ResponseBody> publish(@Tag CallTag tag);

        @POST("posts")
        CompletableFuture<ResponseBody> publishAsync();
    }

    private final Call call = Call.of("POST", server.uri("/posts"));

    private Posts posts(OkHttpClient client) {
        return new Retrofit.Builder()
                .baseUrl(server.uri("/").toString())
                .client(client)
                .build()
                .create(Posts.class);
    }

    @Test
    void aRetryGetsTheWaitFromABodyThatItHasClosed() throws Exception {
        script(answer(429, FLOOD));
        Retry retry = Retry.of(
                "telegram", Respite.of(Platforms.TELEGRAM).withClock(clock).retryConfig());
        Response response = bare.newCall(post().build()).execute();

        assertThat(retry.asyncContext().onResult(response)).isBetween(37_000L, 38_000L);
        retry.getRetryConfig().getConsumeResultBeforeRetryAttempt().accept(1, response);
        assertThat(response.body().source().isOpen()).isFalse();
        assertThat(retry.asyncContext().onResult(response)).isBetween(37_000L, 38_000L);
        assertThat(bare.connectionPool().idleConnectionCount()).isEqualTo(1);
    }

    @Test
    void aGuardReadsABareResponseAndRetrofitsTypes() throws Exception {
        script(answer(429, FLOOD), answer(429, FLOOD), answer(429, FLOOD));
        var telegram = guard(Platforms.TELEGRAM);
        var blocks = List.of(
                telegram.build()
                        .attempt(call, () -> bare.newCall(post().build()).execute())
                        .getLeft(),
                telegram.build()
                        .attempt(call, () -> posts(bare).publish(null).execute())
                        .getLeft(),
                telegram.build()
                        .attempt(call, () -> posts(bare).publishAsync().join())
                        .getLeft());
        assertThat(blocks)
                .allSatisfy(block -> assertThat(block.until()).isBetween(START.plusSeconds(37), START.plusSeconds(38)));
    }

    @Test
    void retrofitsErrorBodyIsLeftForTheCaller() throws Exception {
        script(answer(400, "{\"error\":{\"code\":100}}"));
        var response = guard(Platforms.META)
                .build()
                .execute(call, () -> posts(bare).publish(null).execute());
        assertThat(response.errorBody().string()).isEqualTo("{\"error\":{\"code\":100}}");
    }

    @Test
    void aRedirectedReplyAnswersTheFirstRequest() throws Exception {
        script(redirect(303), tooMany(1));
        Reply reply = new OkHttpReader().read(posts(bare).publish(null).execute());
        assertThat(reply.call()).contains(call);
        assertThat(Respite.of(Platforms.HTTP).retryPredicate().test(reply)).isFalse();
    }

    @Test
    void retrofitIsGuardedThroughItsClient() throws Exception {
        script(tooMany(2), answer(201, "made"), tooMany(900));
        assertThat(posts(client).publish(null).execute().body().string()).isEqualTo("made");
        assertThatThrownBy(() -> posts(client).publish(CallTag.account("42")).execute())
                .isInstanceOf(BlockedIOException.class);
        assertThat(guard.blocks()).extracting(block -> block.scope().account()).containsExactly("42");
    }

    @Test
    void retrofitInsideAttemptSendsOnce() throws Exception {
        script(tooMany(2));
        assertThat(guard.attempt(call, () -> posts(client).publishAsync().get()).isLeft())
                .isTrue();
        assertThat(server.requests()).isEqualTo(1);
    }

    @Test
    void worksWithoutRetrofitAndEvenWithoutOkHttp() throws Exception {
        URL[] ours = {home(OkHttpReader.class), home(Reply.class)};
        URL[] withOkHttp = {ours[0], ours[1], home(Response.class), home(okio.Buffer.class), home(kotlin.Unit.class)};
        for (URL[] path : new URL[][] {ours, withOkHttp}) {
            try (var loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
                Object reader = loader.loadClass(OkHttpReader.class.getName())
                        .getConstructor()
                        .newInstance();
                var read = loader.loadClass(ReplyReader.class.getName()).getMethod("read", Object.class);
                assertThat(read.invoke(reader, "no response")).isNull();
            }
        }
    }

    private static URL home(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }
}
