package dev.respite.okhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.Guard;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Answer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** An enqueued call leaves the dispatcher while it waits, and is still one call to its caller. */
@Timeout(60)
class DispatcherTest extends Scenario {
    private final CompletableFuture<Boolean> timeIsUp = new CompletableFuture<>();
    private final CompletableFuture<Boolean> waiting = new CompletableFuture<>();
    private final Guard slow = guard(Platforms.HTTP)
            .timer(wait -> {
                waiting.complete(true);
                return timeIsUp;
            })
            .build();

    OkHttpClient guarded(OkHttpClient client) {
        return GuardedOkHttp.wrap(slow, client);
    }

    private Request postAs(String account) {
        return post().tag(CallTag.class, CallTag.account(account)).build();
    }

    private OkHttpClient with(Interceptor interceptor) {
        return guarded(bare.newBuilder().addInterceptor(interceptor).build());
    }

    /** Leaves the calls of a limited account waiting, and shows that they have left by passing a healthy call. */
    private List<CompletableFuture<Response>> park(OkHttpClient client, int calls) throws Exception {
        script(tooMany(5));
        assertThat(slow.attempt(
                                dev.respite.http.Call.of("POST", server.uri("/posts"))
                                        .account("limited"),
                                () -> bare.newCall(post().build()).execute())
                        .isLeft())
                .isTrue();
        bare.dispatcher().setMaxRequestsPerHost(1);
        var results = Stream.generate(() -> enqueue(client.newCall(postAs("limited"))))
                .limit(calls)
                .toList();
        await(enqueue(guarded(bare).newCall(postAs("healthy")))).close();
        return results;
    }

    private void endTheWait() {
        clock.advance(Duration.ofSeconds(6));
        timeIsUp.complete(true);
    }

    @Test
    void aHealthyAccountPassesFifteenWaitingCallsWhichThenGoOnceEach() throws Exception {
        var results = park(guarded(bare), 15);
        assertThat(results).noneMatch(CompletableFuture::isDone);

        endTheWait();

        for (var result : results) {
            assertThat(await(result).body().string()).isEqualTo("ok");
        }
        assertThat(server.requests()).isEqualTo(17);
    }

    @Test
    void cancelAllReachesTheWaitingCalls() throws Exception {
        var results = park(guarded(bare), 3);
        CompletableFuture<Boolean> idle = new CompletableFuture<>();
        bare.dispatcher().setIdleCallback(() -> idle.complete(true));

        bare.dispatcher().cancelAll();

        for (var result : results) {
            assertThatThrownBy(() -> await(result)).isInstanceOf(BlockedIOException.class);
        }
        idle.get();
        assertThat(server.requests()).isEqualTo(2);
    }

    @Test
    void aCancelReachesAWaitingCallWhoseCallbackIsGivenThatCall() throws Exception {
        park(guarded(bare), 0);
        Call call = guarded(bare).newCall(postAs("limited"));
        CompletableFuture<Call> failed = new CompletableFuture<>();
        call.enqueue(new Callback() {
            @Override
            public void onResponse(Call answered, Response response) {
                response.close();
            }

            @Override
            public void onFailure(Call canceled, IOException failure) {
                failed.complete(canceled);
            }
        });
        await(enqueue(guarded(bare).newCall(postAs("healthy")))).close();

        call.cancel();

        assertThat(failed.get()).isSameAs(call);
        assertThat(server.requests()).isEqualTo(3);
    }

    @Test
    void aCancelReachesTheRequestThatFollowsAWait() throws Exception {
        park(guarded(bare), 0);
        Call call = guarded(bare).newCall(postAs("limited"));
        var result = enqueue(call);
        await(enqueue(guarded(bare).newCall(postAs("healthy")))).close();
        script(Answer.stall(new byte[0]));
        endTheWait();
        while (received.size() < 4) {
            Thread.sleep(10);
        }

        call.cancel();

        assertThatThrownBy(() -> await(result))
                .isInstanceOf(IOException.class)
                .isNotInstanceOf(InterruptedIOException.class);
    }

    @Test
    void theCallTimeoutSpansTheWait() throws Exception {
        var hurried = bare.newBuilder().callTimeout(Duration.ofSeconds(1)).build();

        var result = park(guarded(hurried), 1).get(0);

        assertThatThrownBy(() -> await(result))
                .isInstanceOf(InterruptedIOException.class)
                .hasCauseInstanceOf(BlockedIOException.class);
    }

    @Test
    void anInterceptorThatRetriesAndFallsBackNeitherLosesNorDoublesTheCall() throws Exception {
        var result = park(
                        with(chain -> {
                            for (int attempt = 0; attempt < 3; attempt++) {
                                try {
                                    return chain.proceed(chain.request());
                                } catch (IOException e) {
                                    // Again, as such interceptors do.
                                }
                            }
                            return new Response.Builder()
                                    .request(chain.request())
                                    .protocol(Protocol.HTTP_1_1)
                                    .code(504)
                                    .message("")
                                    .body(ResponseBody.create("", null))
                                    .build();
                        }),
                        1)
                .get(0);

        endTheWait();

        assertThat(await(result).code()).isEqualTo(200);
        assertThat(server.requests()).isEqualTo(3);
    }

    @Test
    void aRequestThatIsSignedAnewGoesOnceWithItsNewSignature() throws Exception {
        AtomicInteger nonce = new AtomicInteger();
        var result = park(
                        with(chain -> chain.proceed(chain.request()
                                .newBuilder()
                                .url(server.uri("/posts?nonce=" + nonce.incrementAndGet())
                                        .toString())
                                .build())),
                        1)
                .get(0);

        endTheWait();

        assertThat(await(result).request().url().query()).isEqualTo("nonce=2");
        assertThat(server.requests()).isEqualTo(3);
    }

    @Test
    void anInterceptorsEarlierRequestIsNotRepeatedForALaterOnesWait() throws Exception {
        script(answer(200, "uploaded"), tooMany(5));
        var result = enqueue(with(chain -> {
                    chain.proceed(post().url(server.uri("/media").toString()).build())
                            .close();
                    return chain.proceed(chain.request());
                })
                .newCall(post().build()));
        waiting.get();

        endTheWait();

        assertThat(await(result).code()).isEqualTo(200);
        assertThat(received)
                .extracting(request -> request.uri().getPath())
                .containsExactly("/media", "/posts", "/posts");
    }

    @Test
    void aCallKeepsOkHttpsContract() throws Exception {
        Call call = guarded(bare).newCall(post().build());

        await(enqueue(call)).close();

        assertThat(call.isExecuted()).isTrue();
        assertThat(List.of(call.clone(), call).indexOf(call)).isEqualTo(1);
        assertThatThrownBy(() -> enqueue(call)).hasMessage("Already Executed");
        assertThat(call.clone().execute().body().string()).isEqualTo("ok");
    }
}
