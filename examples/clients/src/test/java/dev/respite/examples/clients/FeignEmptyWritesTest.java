package dev.respite.examples.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.sdks.RespiteCapability;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Request;
import feign.DefaultClient;
import feign.Feign;
import feign.FeignException;
import feign.RequestLine;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Feign's default client, in a JVM whose {@code HttpURLConnection} resends what it has not streamed. */
@Timeout(30)
class FeignEmptyWritesTest {
    interface Likes {
        @RequestLine("POST /likes")
        String post();

        @RequestLine("PUT /likes")
        String put();

        @RequestLine("DELETE /likes")
        String delete();

        @RequestLine("POST /likes")
        String post(byte[] body);
    }

    @AutoClose
    private final Scenario on = new Scenario(Api.META);

    private static Feign.Builder feign() {
        return Feign.builder().addCapability(new RespiteCapability());
    }

    static Stream<Arguments> writes() {
        return Stream.of(
                write("POST", Likes::post),
                write("PUT", Likes::put),
                write("DELETE", Likes::delete),
                write("POST", likes -> likes.post(new byte[0])));
    }

    private static Arguments write(String method, Function<Likes, String> send) {
        return Arguments.argumentSet(method, method, send);
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aDroppedWriteWithNoBodyIsSentOnce(String method, Function<Likes, String> send) {
        Likes likes = feign().target(Likes.class, on.url(""));
        on.script(on.api.success(), Answer.drop());

        assertThat(send.apply(likes)).isEqualTo(on.api.success().body());
        assertThatThrownBy(() -> send.apply(likes)).isInstanceOf(FeignException.class);

        assertThat(on.received).extracting(Request::method).containsExactly(method, method);
        assertThat(on.received.getFirst().header("Content-Length")).contains("0");
    }

    @Test
    void theClientsOwnTlsSettingsStillApply() {
        LoopbackServer server = on.closing(LoopbackServer.startHttps(_ -> on.api.success()));
        SSLSocketFactory distrustsLoopback = (SSLSocketFactory) SSLSocketFactory.getDefault();
        String url = server.uri("").toString();

        assertThat(feign().target(Likes.class, url).delete()).isNotEmpty();
        Likes strict =
                feign().client(new DefaultClient(distrustsLoopback, null)).target(Likes.class, url);

        assertThatThrownBy(strict::delete).hasMessageContaining("certif");
        assertThat(server.requests()).isOne();
    }
}
