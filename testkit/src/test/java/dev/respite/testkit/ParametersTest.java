package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParametersTest {
    private static Optional<String> chat(String query, String body) {
        return Parameters.find(new Request("POST", URI.create("/send" + query), "", Map.of(), body), "chat_id");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "text=a%26chat_id%3D1&from_chat_id=2&chat_id=%40news",
                "{\"chat_id\":\"@news\"}",
                " { \"reply_parameters\": {\"chat_id\": 1}, \"a\": [{\"chat_id\": 2}],\n \"chat_id\" : \"\\u0040news\" }",
                "{\"text\":\"\\\"chat_id\\\":1, {[\\\\\",\"caption\":\"chat_id\",\"chat_id\":\" @news \"}",
                """
                --b\r
                Content-Disposition: form-data; name="from_chat_id"\r
                \r
                1\r
                --b\r
                content-disposition: form-data; name="chat_id"\r
                Content-Length: 5\r
                \r
                @news\r
                --b--\r
                """
            })
    void findsItInEachKindOfBody(String body) {
        assertThat(chat("", body)).hasValue("@news");
    }

    @Test
    void theQueryComesFirst() {
        assertThat(chat("?chat_id=1", "{\"chat_id\":-2}")).hasValue("1");
        assertThat(chat("?text=1", "{\"chat_id\":-2}")).hasValue("-2");
    }

    @Test
    void readsPastALongText() {
        assertThat(chat("", "{\"text\":\"" + "a\\n".repeat(100_000) + "\",\"chat_id\":7}"))
                .hasValue("7");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "chat_id=",
                "chat_id=%zz",
                "{\"chat_id\":null}",
                "{\"chat_id\":{\"a\":1}}",
                "{\"chat_id\":",
                "--b\r\n"
            })
    void aMissingOrBrokenValueIsAbsent(String body) {
        assertThat(chat("", body)).isEmpty();
    }
}
