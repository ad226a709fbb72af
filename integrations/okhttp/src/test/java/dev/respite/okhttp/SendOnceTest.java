package dev.respite.okhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.platform.Platforms;
import dev.respite.testkit.Answer;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import okhttp3.OkHttp;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SendOnceTest extends Scenario {
    private Request.Builder write(String method) {
        return method.equals("POST") ? post() : get().method(method, null);
    }

    @Test
    void runsOnTheOkHttpThatTheBuildAskedFor() throws Exception {
        // By reflection, or the compiler might copy the constant.
        assertThat((String) OkHttp.class.getField("VERSION").get(null))
                .startsWith(System.getProperty("okhttp.major", "5"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"POST", "DELETE"})
    void aWriteDroppedOnAPooledConnectionIsSentOnce(String method) throws Exception {
        status(client, get());
        script(Answer.drop());
        assertThatThrownBy(() -> status(client, write(method)))
                .isInstanceOf(IOException.class)
                .isNotInstanceOfAny(BlockedIOException.class, ProtocolException.class);
        assertThat(server.requests(method)).isEqualTo(1);

        status(bare, get());
        script(Answer.drop());
        status(bare, write(method));
        assertThat(server.requests(method)).as("the bare client sends two").isEqualTo(3);
    }

    @Test
    void anEnqueuedWriteThatIsDroppedIsSentOnce() throws Exception {
        status(client, get());
        script(Answer.drop());
        assertThatThrownBy(() -> await(enqueue(client.newCall(post().build())))).isInstanceOf(IOException.class);
        assertThat(server.requests("POST")).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"POST,503", "DELETE,503", "POST,408", "DELETE,408", "POST,421", "DELETE,421"})
    void aStatusThatInvitesAResendReachesEveryoneUnchanged(String method, int status) throws Exception {
        List<Integer> seen = new ArrayList<>();
        okhttp3.Interceptor spy = chain -> {
            Response response = chain.proceed(chain.request());
            seen.add(response.code());
            return response;
        };
        OkHttpClient spied = GuardedOkHttp.wrap(
                guard,
                bare.newBuilder().addInterceptor(spy).addNetworkInterceptor(spy).build());
        script(answer(status, "why").withHeader("Retry-After", "0"));

        try (Response response = spied.newCall(write(method).build()).execute()) {
            assertThat(response.code()).isEqualTo(status);
            assertThat(response.networkResponse().code()).isEqualTo(status);
            assertThat(response.header("Retry-After")).isEqualTo("0");
            assertThat(response.body().string()).isEqualTo("why");
        }
        assertThat(seen).containsExactly(status, status);
        assertThat(server.requests()).isEqualTo(1);
    }

    @Test
    void aReadRecoversFromAStaleConnection() throws Exception {
        status(client, get());
        script(Answer.drop());
        assertThat(status(client, get())).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({"301,GET,''", "302,GET,''", "303,GET,''", "307,POST,hello", "308,POST,hello"})
    void redirectsAreFollowed(int status, String method, String body) throws Exception {
        script(redirect(status));
        assertThat(status(client, post())).isEqualTo(200);
        assertThat(received.get(1).method()).isEqualTo(method);
        assertThat(received.get(1).body()).isEqualTo(body);
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 301, 302, 303})
    void aLimitAfterARedirectBlocksButIsNotResent(int status) throws Exception {
        script(redirect(status), tooMany(2));
        assertThat(status(client, post())).isEqualTo(429);
        assertThat(server.requests("POST")).isEqualTo(1);
        assertThat(guard.blocks()).hasSize(1);
    }

    @Test
    void anAuthenticatorResendsOnceWithItsNewToken() throws Exception {
        OkHttpClient refreshing = GuardedOkHttp.wrap(
                guard,
                bare.newBuilder()
                        .authenticator((route, response) ->
                                post().header("Authorization", "Bearer new").build())
                        .build());
        script(answer(401, ""), answer(201, ""), answer(401, ""), Answer.drop());

        assertThat(status(refreshing, post().header("Authorization", "Bearer old")))
                .isEqualTo(201);
        assertThatThrownBy(() -> status(refreshing, post().header("Authorization", "Bearer old")))
                .isInstanceOf(IOException.class);
        assertThat(received).extracting(request -> request.account()).containsExactly("old", "new", "old", "new");
    }

    @Test
    void aPostThatMayBeLiveIsNotResent() throws Exception {
        String error = "{\"error\":{\"code\":4,\"error_subcode\":2207051}}";
        var meta = guard(Platforms.META).build();
        script(answer(403, error));
        try (Response response =
                GuardedOkHttp.wrap(meta, bare).newCall(post().build()).execute()) {
            assertThat(response.body().string()).isEqualTo(error);
        }
        assertThat(server.requests()).isEqualTo(1);
        assertThat(meta.blocks()).extracting(block -> block.rule()).containsExactly("meta.spam-verdict");
    }
}
