package dev.respite.sdks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.googleapis.media.MediaHttpDownloader;
import com.google.api.client.googleapis.media.MediaHttpUploader;
import com.google.api.client.googleapis.services.json.AbstractGoogleJsonClient;
import com.google.api.client.googleapis.services.json.AbstractGoogleJsonClientRequest;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.InputStreamContent;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.GenericJson;
import com.google.api.client.json.gson.GsonFactory;
import dev.respite.Guard;
import dev.respite.Respite;
import dev.respite.http.Call;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Response;
import io.github.resilience4j.retry.Retry;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import twitter4j.Twitter;
import twitter4j.TwitterException;

/** One method of an SDK that sends several requests, or uses up a stream, is never run twice. */
class PartialSendsTest extends Scenario {
    private static final int CHUNK = MediaHttpUploader.MINIMUM_CHUNK_SIZE;

    private final InputStream video = new ByteArrayInputStream(new byte[4 * CHUNK]);
    private final Guard guard = guard(Platforms.YOUTUBE).build();

    /** As the classes that Google generates for YouTube. */
    private final class Request extends AbstractGoogleJsonClientRequest<GenericJson> {
        Request(String method) {
            super(client(), method, "youtube/v3/videos", new GenericJson(), GenericJson.class);
        }

        GenericJson upload(boolean direct) throws IOException {
            initializeMediaUpload(new InputStreamContent("video/*", video));
            getMediaHttpUploader().setChunkSize(CHUNK).setDirectUploadEnabled(direct);
            return execute();
        }
    }

    private AbstractGoogleJsonClient client() {
        String root = server.uri("/").toString();
        return new AbstractGoogleJsonClient.Builder(new NetHttpTransport(), new GsonFactory(), root, "", null, false) {
            @Override
            public AbstractGoogleJsonClient build() {
                return new AbstractGoogleJsonClient(this) {};
            }
        }.setApplicationName("test").build();
    }

    private Response session(String location) {
        return json(200, "").withHeader("Location", server.uri(location).toString());
    }

    private static Response received(int chunks) {
        return Response.of(308, "").withHeader("Range", "bytes=0-" + (chunks * CHUNK - 1));
    }

    @ParameterizedTest
    @CsvSource({"true,/upload?upload_id=7", "false,/upload?upload_id=7", "true,/session/7", "false,/session/7"})
    void aRefusedChunkNeverStartsASecondUpload(boolean guarded, String location) {
        script(session(location), received(1), received(2), tooMany(1));
        Retry retry = Retry.of("upload", Respite.of(Platforms.YOUTUBE).retryConfig());

        assertThatThrownBy(() -> {
                    if (guarded) {
                        guard.execute(call, () -> new Request("POST").upload(false));
                    } else {
                        retry.executeCallable(() -> new Request("POST").upload(false));
                    }
                })
                .isInstanceOf(GoogleJsonResponseException.class);

        assertThat(server.requests()).isEqualTo(4);
        assertThat(guard.blocks()).hasSize(guarded ? 1 : 0);
    }

    @Test
    void norDoesARefusedDirectUpload() {
        script(tooMany(1));

        assertThatThrownBy(() -> guard.execute(call, () -> new Request("POST").upload(true)))
                .isInstanceOf(GoogleJsonResponseException.class);

        assertThat(server.requests()).isEqualTo(1);
        assertThat(guard.blocks()).hasSize(1);
    }

    @Test
    void aRefusalOfTheOpeningRequestIsRetriedWithTheWholeStream() throws Exception {
        script(tooMany(1), session("/session/7"), received(1), received(2), received(3));

        guard.execute(call, () -> new Request("POST").upload(false));

        assertThat(server.requests("PUT")).isEqualTo(4);
    }

    @Test
    void soIsAPlainPut() throws Exception {
        script(tooMany(1));

        guard.execute(Call.of("PUT", call.uri()), () -> new Request("PUT").execute());

        assertThat(server.requests("PUT")).isEqualTo(2);
    }

    @Test
    void aRefusedChunkOfADownloadIsNotWrittenAfterTheSameStartAgain() {
        script(Response.of(206, "ab").withHeader("Content-Range", "bytes 0-1/4"), tooMany(1));
        ByteArrayOutputStream file = new ByteArrayOutputStream();

        assertThatThrownBy(() -> guard.execute(Call.of("GET", call.uri()), () -> {
                    new MediaHttpDownloader(new NetHttpTransport(), null)
                            .setChunkSize(2)
                            .download(new GenericUrl(call.uri()), file);
                    return file;
                }))
                .isInstanceOf(HttpResponseException.class);

        assertThat(file).hasToString("ab");
    }

    @Test
    void twitter4jsChunkedUploadIsNotRepeated() throws Exception {
        script(json(200, "{\"media_id\":7}"), tooMany(1));
        var builder = Twitter.newBuilder().oAuthConsumer("app", "secret").oAuthAccessToken("1-token", "secret");
        // It has no setting for the host of uploads.
        Field host = Class.forName("twitter4j.Configuration").getDeclaredField("uploadBaseURL");
        host.setAccessible(true);
        host.set(builder, server.uri("/1.1/").toString());
        var tweets = builder.build().v1().tweets();
        assertThat(tweets)
                .hasFieldOrPropertyWithValue(
                        "uploadBaseURL", server.uri("/1.1/").toString());
        Guard x = guard(Platforms.X).build();

        assertThatThrownBy(() -> x.execute(call, () -> tweets.uploadMediaChunked("a.mp4", video)))
                .isInstanceOf(TwitterException.class);

        assertThat(server.requests()).isEqualTo(2);
        assertThat(x.blocks()).hasSize(1);
    }
}
