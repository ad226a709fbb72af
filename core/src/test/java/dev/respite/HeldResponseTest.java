package dev.respite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.platform.Platforms;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Response;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieManager;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A response that the guard has looked into is the one that the bare client would have given. */
class HeldResponseTest extends Scenario {
    private static final HttpClient BARE = HttpClient.newBuilder()
            .followRedirects(HttpClient.Redirect.NORMAL)
            .cookieHandler(new CookieManager())
            .connectTimeout(Duration.ofSeconds(30))
            .proxy(HttpClient.Builder.NO_PROXY)
            .authenticator(new Authenticator() {})
            .executor(ForkJoinPool.commonPool())
            .build();

    private final HttpClient http = guard(Platforms.HTTP).build().wrap(BARE);

    @AutoClose
    private final LoopbackServer server = LoopbackServer.start(
            clock,
            request -> request.uri().getPath().equals("/old")
                    ? Response.of(302, "").withHeader("Location", "/new")
                    : Response.of(404, "gone"));

    private final HttpRequest request =
            HttpRequest.newBuilder(server.uri("/old")).build();

    private static List<Object> partsOf(HttpResponse<String> response) {
        return List.of(
                response.body(),
                response.request().uri(),
                response.uri(),
                response.headers().allValues("content-length"),
                response.version(),
                response.previousResponse().map(HttpResponse::statusCode),
                response.toString());
    }

    private static List<Object> settingsOf(HttpClient client) {
        return List.of(
                client.cookieHandler(),
                client.connectTimeout(),
                client.proxy(),
                client.authenticator(),
                client.executor(),
                List.of(client.sslParameters().getProtocols()),
                client.newWebSocketBuilder().getClass());
    }

    @Test
    void everyPartIsTheSame() throws Exception {
        assertThat(partsOf(http.send(request, BodyHandlers.ofString())))
                .isEqualTo(partsOf(BARE.send(request, BodyHandlers.ofString())));
    }

    @Test
    void soIsEverySettingOfTheClient() {
        assertThat(settingsOf(http)).isEqualTo(settingsOf(BARE));
    }

    @Test
    void aHandlerThatThrowsFailsTheCall() {
        IllegalStateException bug = new IllegalStateException();

        assertThatThrownBy(() -> http.send(request, info -> {
                    throw bug;
                }))
                .isInstanceOf(IOException.class)
                .hasCause(bug);
    }
}
