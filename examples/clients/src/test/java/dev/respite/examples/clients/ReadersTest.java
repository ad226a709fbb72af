package dev.respite.examples.clients;

import static dev.respite.examples.clients.Posts.FEED;
import static dev.respite.examples.clients.Scenario.START;
import static dev.respite.examples.clients.Scenario.TOKEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.facebook.ads.sdk.Page;
import com.pengrad.telegrambot.TelegramBot;
import com.pengrad.telegrambot.model.request.InputMediaPhoto;
import com.pengrad.telegrambot.request.CopyMessages;
import com.pengrad.telegrambot.request.SendMediaGroup;
import com.twitter.clientlib.api.TwitterApi;
import dev.respite.Respite;
import dev.respite.http.Call;
import dev.respite.limit.Block;
import dev.respite.testkit.Answer;
import dev.respite.testkit.Response;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hc.client5.http.HttpResponseException;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.glassfish.jersey.client.JerseyClientBuilder;
import org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.telegram.telegrambots.client.okhttp.OkHttpTelegramClient;
import org.telegram.telegrambots.meta.api.methods.ForwardMessages;

/** The results and exceptions of unguarded clients that the table of every client does not reach. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReadersTest {
    private final Scenario on = new Scenario(Api.META);
    private final Call call = Call.of("GET", on.url("/1234/feed")).account("42");

    @AfterEach
    void stop() {
        on.close();
    }

    private Block refusal(Answer answer, Callable<?> send) throws Exception {
        on.script(answer);
        Block block = on.guard.attempt(call, send::call).getLeft();
        on.guard.release(block.scope());
        return block;
    }

    private HttpURLConnection connection() throws Exception {
        return (HttpURLConnection) URI.create(on.url(FEED)).toURL().openConnection();
    }

    private List<Callable<Object>> streamingClients() {
        return List.of(
                Posts.apache(on, HttpClients.custom().disableAutomaticRetries().build()),
                Posts.jaxRs(on, new JerseyClientBuilder().build(), jakarta.ws.rs.core.Response.class),
                Posts.jaxRs(on, new ResteasyClientBuilderImpl().build(), jakarta.ws.rs.core.Response.class));
    }

    @Test
    void metasResultsCarryTheirUsage() throws Exception {
        on.script(on.api.success().withHeader("x-app-usage", "{\"call_count\":40}"));
        on.guard.execute(call, Posts.meta(on.metaContext(TOKEN))::call);
        assertThat(on.guard.budgets())
                .anySatisfy(budget -> assertThat(budget.toString()).contains("app-usage"));
    }

    /** The SDK's asynchronous client cannot be made to trust the test's certificate, and needs no HTTPS. */
    @Test
    void metasAsynchronousMethodsReturnARefusalAsANode() throws Exception {
        var context = new com.facebook.ads.sdk.APIContext(on.url(""), on.url(""), "v24.0", TOKEN, null, null, false);
        Block block = refusal(
                on.api.shortWait().withHeader("Retry-After", "70"),
                () -> new Page("1234", context).get().executeAsync().get());
        assertThat(block.rule()).isEqualTo("meta.whatsapp-throughput");
        assertThat(block.until()).isEqualTo(START.plusSeconds(70));
    }

    @Test
    void aSpentWindowInAResultOfXsSdkHoldsTheNextCall() throws Exception {
        try (Scenario x = new Scenario(Api.X)) {
            x.script(x.api.success()
                    .withHeader("x-rate-limit-limit", "100")
                    .withHeader("x-rate-limit-remaining", "0")
                    .withHeader("x-rate-limit-reset", String.valueOf(START.getEpochSecond() + 600)));
            Call post = Call.of("POST", x.url("/2/tweets")).account("42");
            assertThat(x.guard
                            .attempt(post, Posts.x(x, new TwitterApi(Posts.xCredentials()))::call)
                            .isRight())
                    .isTrue();
            assertThat(x.guard.check(post)).isPresent();
        }
    }

    @Test
    void aRetryDoesNotRepeatWhatTelegramMayHavePartlySent() {
        try (Scenario telegram = new Scenario(Api.TELEGRAM)) {
            telegram.script(telegram.api.shortWait(), telegram.api.shortWait(), telegram.api.shortWait());
            TelegramBot pengrad = Posts.atLoopback(telegram, new TelegramBot.Builder(TOKEN));
            var bots = new OkHttpTelegramClient(TOKEN, Posts.telegramUrl(telegram));
            List<Object> outcomes = List.of(
                    pengrad.execute(new SendMediaGroup(1L, new InputMediaPhoto("a"), new InputMediaPhoto("b"))),
                    pengrad.execute(new CopyMessages(1L, 2L, new int[] {1, 2})),
                    catchThrowable(() -> bots.execute(new ForwardMessages("1", "2", List.of(1, 2)))));
            Respite respite = Respite.of(telegram.api.platform);
            assertThat(outcomes)
                    .noneMatch(respite.retryPredicate())
                    .allMatch(respite.withMaxWait(java.time.Duration.ZERO).stopPredicate());
        }
    }

    @Test
    void aUrlConnectionShowsItsHeadersAndKeepsItsBody() throws Exception {
        Response tooMany = Api.json(429, "{}").withHeader("Retry-After", "70");
        assertThat(refusal(tooMany, this::connection).until()).isEqualTo(START.plusSeconds(70));
        on.script(Api.meta(100));
        assertThat(on.guard.execute(call, this::connection).getErrorStream())
                .hasContent(Api.meta(100).body());
    }

    @Test
    void apachesHandlerExceptionAndAsynchronousResponseAreRead() throws Exception {
        var blocking = on.closing(HttpClients.custom().disableAutomaticRetries().build());
        var async = on.closing(HttpAsyncClients.createDefault());
        async.start();
        Block ofStatusAlone = refusal(
                Api.json(429, "{}"),
                () -> blocking.execute(new HttpGet(on.url(FEED)), new BasicHttpClientResponseHandler()));
        assertThat(ofStatusAlone.until()).isAfter(START);
        assertThat(List.of(
                        refusal(
                                on.api.cap(),
                                () -> blocking.execute(new HttpGet(on.url(FEED)), response -> {
                                    throw new HttpResponseException(
                                            400, "", EntityUtils.toByteArray(response.getEntity()), null);
                                })),
                        refusal(
                                on.api.cap(),
                                () -> async.execute(
                                                SimpleRequestBuilder.get(on.url(FEED))
                                                        .build(),
                                                null)
                                        .get())))
                .allMatch(block -> block.rule().equals("meta.app-limit"));
    }

    @Test
    void theCallerStillReadsABodyThatWasLookedAt() throws Exception {
        for (Callable<Object> client : streamingClients()) {
            on.script(Api.meta(100));
            Object result = on.guard.execute(call, client::call);
            String body = result instanceof ClassicHttpResponse apache
                    ? EntityUtils.toString(apache.getEntity())
                    : ((jakarta.ws.rs.core.Response) result).readEntity(String.class);
            assertThat(body).isEqualTo(Api.meta(100).body());
        }
    }

    @Test
    void aStalledRefusalStartsItsBlock() throws Exception {
        byte[] start = "HTTP/1.1 429 \r\nRetry-After: 70\r\nContent-Length: 99\r\n\r\n{".getBytes(UTF_8);
        for (Callable<Object> client : streamingClients()) {
            assertThat(refusal(Answer.stall(start), client).until()).isEqualTo(START.plusSeconds(70));
        }
    }

    @Test
    void aRetryFindsAWaitInABodyThatItHasDiscarded() throws Exception {
        var config = Respite.of(Api.TELEGRAM.platform).retryConfig();
        for (Callable<Object> client : streamingClients()) {
            on.script(Api.TELEGRAM.shortWait());
            Object result = client.call();
            assertThat(config.getResultPredicate().test(result)).isTrue();
            config.getConsumeResultBeforeRetryAttempt().accept(1, result);
            assertThat(config.getIntervalBiFunction()
                            .apply(1, io.github.resilience4j.core.functions.Either.right(result)))
                    .isBetween(2000L, 3000L);
        }
    }
}
