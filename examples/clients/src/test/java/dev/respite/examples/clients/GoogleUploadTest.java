package dev.respite.examples.clients;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.client.googleapis.media.MediaHttpUploader;
import com.google.api.client.http.InputStreamContent;
import com.google.api.services.youtube.YouTube;
import com.google.api.services.youtube.model.Video;
import dev.respite.BlockedException;
import dev.respite.testkit.Request;
import dev.respite.testkit.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A video of four chunks, each of its own letter, from a stream that can be read only once. */
class GoogleUploadTest {
    private static final int CHUNK = MediaHttpUploader.MINIMUM_CHUNK_SIZE;
    private static final List<String> CHUNKS =
            Stream.of("a", "b", "c", "d").map(letter -> letter.repeat(CHUNK)).toList();

    private final Scenario on = new Scenario(Api.YOUTUBE);
    private final ByteArrayInputStream video =
            new ByteArrayInputStream(String.join("", CHUNKS).getBytes(US_ASCII));
    private final Response session = Response.of(200, "")
            .withHeader("Location", on.url("/upload/youtube/v3/videos?uploadType=resumable&upload_id=1"));

    @AfterEach
    void stop() {
        on.close();
    }

    private YouTube.Videos.Insert insert(long length) throws IOException {
        YouTube youTube = Posts.atLoopback(on, Recipes.youTube(on.guard, Posts.GOOGLE_CREDENTIALS));
        var media = new InputStreamContent("video/mp4", video).setLength(length);
        var insert =
                youTube.videos().insert(List.of("snippet"), new Video(), media).setDisableGZipContent(true);
        insert.getMediaHttpUploader().setChunkSize(CHUNK);
        return (YouTube.Videos.Insert) insert;
    }

    private static Response stored(int chunks) {
        return Response.of(308, "").withHeader("Range", "bytes=0-" + (chunks * CHUNK - 1));
    }

    @ParameterizedTest
    @ValueSource(longs = {4L * CHUNK, -1})
    void onlyTheRefusedChunkIsSentAgain(long length) throws IOException {
        on.script(session, stored(1), stored(2), Api.json(429, "{}").withHeader("Retry-After", "2"), stored(3));
        var insert = insert(length);
        List<Integer> unread = new ArrayList<>();
        insert.getMediaHttpUploader().setProgressListener(progress -> unread.add(video.available()));

        assertThat(insert.execute().getId()).isEqualTo("1");

        assertThat(on.received.stream().skip(1).map(Request::body).map(CHUNKS::indexOf))
                .containsExactly(0, 1, 2, 2, 3);
        assertThat(on.waited()).hasSeconds(2);
        assertThat(unread).as("the stream is read as the upload goes").anyMatch(left -> left > 0 && left <= 2 * CHUNK);
    }

    @Test
    void aCapEndsTheUploadUnpublished() {
        on.script(session, stored(1), on.api.cap());
        assertThatThrownBy(() -> insert(4L * CHUNK).execute()).isInstanceOf(BlockedException.class);
        assertThat(on.received).hasSize(3);
    }

    @Test
    void aDirectUploadOfAStreamIsSentOnce() throws IOException {
        on.script(on.api.shortWait());
        var insert = insert(4L * CHUNK);
        insert.getMediaHttpUploader().setDirectUploadEnabled(true);
        assertThatThrownBy(insert::execute).isInstanceOf(BlockedException.class);
        assertThat(on.received).hasSize(1);
    }
}
