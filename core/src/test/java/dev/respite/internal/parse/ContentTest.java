package dev.respite.internal.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContentTest {
    private static final String MULTIPART = "multipart/form-data; charset=utf-8; boundary=b";

    private static byte[] bytes(String text) {
        return text.replace('\'', '"').replace("~", "\r\n").getBytes(UTF_8);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            application/x-www-form-urlencoded | my_chat=1&chat=%40a+b&chat=2 | @a b
            | chat=-100 | -100
            application/json | {'text':'chat=1','to':{'chat':2},'chat':-100} | -100
            text/plain | {'chat':'é'} | é
            multipart/form-data; boundary=b | --b~Content-Disposition: form-data; name='f'; filename='chat'~~name='chat'~~1~--b~content-disposition: form-data; name=chat~Content-Length: 2~~é~--b-- | é
            application/json | {'chat':null} |
            application/json | {'chat':{'id':1}} |
            application/json | {'a':[}],'chat':1} |
            text/plain | chat=1 |
            multipart/form-data | --b~Content-Disposition: form-data; name='chat'~~1~--b-- |
            """)
    void aFieldIsFoundInEachKindOfBody(String type, String body, String chat) {
        assertThat(new Content(type, bytes(body), 1000).field("chat")).isEqualTo(chat);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a=1&chat=12345&b=2",
                "{'chat':12345,'b':2}",
                "{'chat':'12345'}",
                "--b~Content-Disposition: form-data; name='chat'~~12345~--b--"
            })
    void aBodyThatWasCutNeverGivesPartOfAValue(String body) {
        String type = body.startsWith("--") ? MULTIPART : null;

        assertThat(IntStream.rangeClosed(0, 100).mapToObj(limit -> new Content(type, bytes(body), limit).field("chat")))
                .containsOnly(null, "12345");
    }
}
