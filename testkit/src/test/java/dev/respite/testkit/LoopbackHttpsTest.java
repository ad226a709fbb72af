package dev.respite.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;

class LoopbackHttpsTest {
    private final HttpClient trusting =
            HttpClient.newBuilder().sslContext(LoopbackCertificate.sslContext()).build();

    private static String post(HttpClient client, LoopbackServer server) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(server.uri("/posts"))
                .POST(BodyPublishers.ofString("hi"))
                .build();
        return client.send(request, BodyHandlers.ofString()).body();
    }

    @Test
    void onlyAClientThatTrustsTheCertificateIsServed() throws Exception {
        try (var server = LoopbackServer.startHttps(
                request -> Response.of(200, request.uri().getScheme() + " " + request.body()))) {
            assertThatThrownBy(() -> post(HttpClient.newHttpClient(), server))
                    .isInstanceOf(SSLHandshakeException.class);
            assertThat(post(trusting, server)).isEqualTo("https hi");
            assertThat(server.requests()).isEqualTo(1);
        }
    }

    @Test
    void aConnectionCanBeDropped() {
        try (var server = LoopbackServer.startHttps(request -> Answer.drop())) {
            assertThatThrownBy(() -> post(trusting, server)).isInstanceOf(IOException.class);
            assertThat(server.requests("POST")).isEqualTo(1);
        }
    }
}
