package dev.respite.examples.clients;

import static dev.respite.examples.clients.Scenario.blockIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.respite.sdks.GuardedApache;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import org.apache.hc.client5.http.entity.mime.InputStreamBody;
import org.apache.hc.client5.http.entity.mime.MultipartEntityBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.io.entity.HttpEntities;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Apache calls some entities repeatable that copy a stream. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ApacheEntitiesTest {
    private static final String TEXT = "Hello";

    @AutoClose
    private final Scenario on = new Scenario(Api.META);

    private static InputStream stream() {
        return new ByteArrayInputStream(TEXT.getBytes(UTF_8));
    }

    static Stream<HttpEntity> streams() {
        var part = new InputStreamBody(stream(), ContentType.DEFAULT_BINARY, "a.mp4", TEXT.length());
        return Stream.of(
                HttpEntities.create(stream()::transferTo, ContentType.APPLICATION_JSON),
                new HttpEntityWrapper(HttpEntities.create(stream()::transferTo, ContentType.DEFAULT_BINARY)),
                MultipartEntityBuilder.create().addPart("source", part).build());
    }

    private int post(HttpEntity entity) throws IOException {
        try (var client = GuardedApache.wrap(on.guard, HttpClients.custom()).build()) {
            var request = ClassicRequestBuilder.post(on.url("/1234/feed")).setEntity(entity);
            return client.execute(request.build(), HttpResponse::getCode);
        }
    }

    @ParameterizedTest
    @MethodSource("streams")
    void aStreamArrivesWholeAndIsNotSentAgain(HttpEntity entity) {
        on.script(on.api.shortWait());

        assertThat(blockIn(catchThrowable(() -> post(entity)))).isPresent();

        assertThat(on.received).hasSize(1).allMatch(request -> request.body().contains(TEXT));
    }

    @Test
    void aFormOfTextAndBytesIsReadAndSentAgain() throws IOException {
        HttpEntity form = MultipartEntityBuilder.create()
                .addBinaryBody("source", TEXT.getBytes(UTF_8))
                .addTextBody("access_token", "one")
                .build();
        on.script(on.api.shortWait(), on.api.success(), Api.meta(17));

        assertThat(post(form)).isEqualTo(200);
        assertThat(blockIn(catchThrowable(() -> post(form))))
                .hasValueSatisfying(block -> assertThat(block.toString()).contains("token:"));

        assertThat(on.received).hasSize(3).allMatch(request -> request.body().contains(TEXT));
    }
}
