package dev.respite.okhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.PartlySentException;
import dev.respite.http.Call;
import dev.respite.platform.Scope;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.EventListener;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NestingTest extends Scenario {
    enum Way {
        EXECUTED,
        ENQUEUED,
        ENQUEUED_WITH_A_LISTENER
    }

    private final Call call = Call.of("POST", server.uri("/posts")).account("42");
    private final AtomicInteger heard = new AtomicInteger();
    private final OkHttpClient listened = GuardedOkHttp.wrap(
            guard,
            bare.newBuilder()
                    .eventListener(new EventListener() {
                        @Override
                        public void callStart(okhttp3.Call call) {
                            heard.incrementAndGet();
                        }
                    })
                    .build());

    private Response send(Way way) throws Exception {
        return switch (way) {
            case EXECUTED -> client.newCall(post().build()).execute();
            case ENQUEUED -> await(enqueue(client.newCall(post().build())));
            case ENQUEUED_WITH_A_LISTENER -> await(enqueue(listened.newCall(post().build())));
        };
    }

    @ParameterizedTest
    @EnumSource
    void attemptSendsOnceAndNeverWaits(Way way) throws Exception {
        script(tooMany(2));
        assertThat(guard.attempt(call, () -> send(way)).getLeft().scope().account())
                .isEqualTo("42");
        assertThat(server.requests()).isEqualTo(1);
        assertThat(clock.instant()).isEqualTo(START);
        assertThat(heard).hasValue(way == Way.ENQUEUED_WITH_A_LISTENER ? 1 : 0);
    }

    @ParameterizedTest
    @EnumSource
    void theRequestInsideIsTheProbe(Way way) throws Exception {
        guard.hold(Scope.app(), START.plusSeconds(60));
        clock.advance(Duration.ofSeconds(60));
        assertThat(guard.attempt(call, () -> send(way)).get().body().string()).isEqualTo("ok");
        assertThat(clock.instant()).isEqualTo(START.plusSeconds(60));
        assertThat(guard.check(call)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aLambdaThatHasWrittenIsNotRepeated(Way way) {
        script(answer(201, ""), tooMany(2));
        assertThatThrownBy(() -> guard.execute(call, () -> {
                    send(way).close();
                    try (Response refused = send(way)) {
                        assertThat(refused.code()).isEqualTo(429);
                    }
                    return send(way);
                }))
                .isExactlyInstanceOf(IOException.class)
                .hasCauseInstanceOf(PartlySentException.class);
        assertThat(server.requests()).isEqualTo(2);
    }

    @Test
    void aCallMadeOutsideAndEnqueuedInsideIsInside() throws Exception {
        script(tooMany(2));
        okhttp3.Call early = client.newCall(post().build());
        assertThat(guard.attempt(call, () -> await(enqueue(early))).isLeft()).isTrue();
        assertThat(server.requests()).isEqualTo(1);
    }

    @Test
    void anAuthenticatorMayRefreshThroughTheGuardWhileItsCallIsTheProbe() throws Exception {
        OkHttpClient refreshing = GuardedOkHttp.wrap(
                guard,
                bare.newBuilder()
                        .authenticator((route, response) -> status(client, post()) == 200 ? response.request() : null)
                        .build());
        guard.hold(Scope.app(), START.plusSeconds(60));
        clock.advance(Duration.ofSeconds(60));
        script(answer(401, ""), answer(200, "token"), answer(201, ""));
        assertThat(status(refreshing, post())).isEqualTo(201);
        assertThat(server.requests()).isEqualTo(3);
    }

    @Test
    void aBlockThatAnAuthenticatorGetsOverDoesNotUndoTheSuccess() throws Exception {
        guard.hold(Scope.account("refresher"), START.plusSeconds(60));
        OkHttpClient refreshing = GuardedOkHttp.wrap(
                guard,
                bare.newBuilder()
                        .authenticator((route, response) -> {
                            assertThatThrownBy(() ->
                                            status(client, get().tag(CallTag.class, CallTag.account("refresher"))))
                                    .isInstanceOf(BlockedIOException.class);
                            return post().header("Authorization", "Bearer spare")
                                    .build();
                        })
                        .build());
        script(answer(401, ""), answer(201, ""));
        assertThat(status(refreshing, post())).isEqualTo(201);
        assertThat(server.requests()).isEqualTo(2);
    }
}
