package dev.respite.okhttp;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two names of one server, for which OkHttp shares one HTTP/2 connection. */
@SuppressWarnings("deprecation") // This is the server's API that OkHttp 4 and 5 have in common.
class Http2Test extends Scenario {
    @AutoClose
    private final MockWebServer http2 = new MockWebServer();

    private OkHttpClient guarded;

    @BeforeEach
    void start() throws IOException {
        HeldCertificate certificate = new HeldCertificate.Builder()
                .addSubjectAlternativeName("api.test")
                .addSubjectAlternativeName("upload.test")
                .build();
        HandshakeCertificates tls = new HandshakeCertificates.Builder()
                .heldCertificate(certificate)
                .addTrustedCertificate(certificate.certificate())
                .build();
        http2.useHttps(tls.sslSocketFactory(), false);
        http2.start(InetAddress.getLoopbackAddress(), 0);
        guarded = GuardedOkHttp.wrap(
                guard,
                bare.newBuilder()
                        .dns(host -> List.of(InetAddress.getLoopbackAddress()))
                        .sslSocketFactory(tls.sslSocketFactory(), tls.trustManager())
                        .build());
    }

    private Request.Builder postTo(String host) {
        return post().url("https://" + host + ":" + http2.getPort() + "/posts");
    }

    @Test
    void aMisdirectedPostIsServedOnAConnectionOfItsOwn() throws Exception {
        for (int status : List.of(200, 421, 201)) {
            http2.enqueue(new MockResponse().setResponseCode(status));
        }
        try (Response first = guarded.newCall(postTo("api.test").build()).execute()) {
            assertThat(first.protocol()).isEqualTo(Protocol.HTTP_2);
        }

        assertThat(status(guarded, postTo("upload.test"))).isEqualTo(201);

        assertThat(List.of(placeOnItsConnection(), placeOnItsConnection(), placeOnItsConnection()))
                .containsExactly(0, 1, 0);
    }

    private int placeOnItsConnection() throws InterruptedException {
        return http2.takeRequest(1, MINUTES).getSequenceNumber();
    }
}
