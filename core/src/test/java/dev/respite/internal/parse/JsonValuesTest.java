package dev.respite.internal.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A success's body is read only if it opens with an error, in whichever form it arrives. */
class JsonValuesTest {
    private static final JsonPaths CODE = JsonPaths.of(List.of("error.code"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"error\":{\"code\":4}}",
                "{\r\n  \"error\": {\"code\": 4}\r\n}",
                " {\"error\":{\"code\":4}}",
                "{\"\\u0065rror\":{\"code\":4}}"
            })
    void anErrorIsFoundHoweverItIsSpelled(String body) throws IOException {
        assertThat(codesInEachForm(body)).containsOnly(List.of("4"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"data\":[],\"error\":{\"code\":4}}",
                "{\"edges\":[],\"error\":{\"code\":4}}",
                "{ \"id\":1,\"error\":{\"code\":4}}",
                "{}",
                ""
            })
    void aBodyThatOpensOtherwiseIsLeftAlone(String body) throws IOException {
        assertThat(codesInEachForm(body)).containsOnly(List.of());
    }

    /** As text, as gzip, and as a stream that the caller must still get whole. */
    private static List<List<String>> codesInEachForm(String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(bytes);
        }
        ReplayStream stream = new ReplayStream(new ByteArrayInputStream(bytes));
        List<List<String>> codes = List.of(
                codesIn(Reply.of(200, Map.of(), body)),
                codesIn(Reply.ofBytes(200, Map.of("Content-Encoding", List.of("gzip")), zipped.toByteArray())),
                codesIn(Reply.ofReplay(200, Map.of(), stream)));
        assertThat(stream.readAllBytes()).isEqualTo(bytes);
        return codes;
    }

    private static List<String> codesIn(Reply reply) {
        return JsonValues.read(reply, CODE, "error").at("error.code");
    }
}
