package dev.respite.examples.clients;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.APIRequest;
import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.javanet.NetHttpTransport;
import dev.respite.sdks.GuardedApache;
import dev.respite.sdks.GuardedGoogle;
import dev.respite.sdks.GuardedMeta;
import dev.respite.testkit.UnreliableServer;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.Entity;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.glassfish.jersey.client.JerseyClientBuilder;
import org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each SDK adapter against seeded refusals, drops and stalls, with callers that time out or are interrupted. The callers
 * are virtual threads, on which an interrupt ends a socket's read too.
 */
@Timeout(90)
class UnreliableServerTest {
    private static final int POSTS = 160;
    private static final int AT_ONCE = 16;
    private static final int READ_TIMEOUT = 300;

    interface Poster {
        void post(URI uri) throws Exception;
    }

    static Stream<Arguments> adapters() {
        return Stream.of(
                row("Meta", on -> meta(on, false)),
                row("Meta, asynchronous", on -> meta(on, true)),
                row("Google", UnreliableServerTest::google),
                row("Apache", UnreliableServerTest::apache),
                row("Jersey", on -> jaxRs(on, new JerseyClientBuilder())),
                row("RESTEasy", on -> jaxRs(on, new ResteasyClientBuilderImpl().connectionPoolSize(AT_ONCE))),
                // Guarded or not, it reads a success's body before any filter runs, and neither its timeout nor an
                // interrupt ends that.
                Arguments.argumentSet("Quarkus", (Function<Scenario, Poster>) on -> jaxRs(on, Posts.quarkus()), false));
    }

    private static Arguments row(String name, Function<Scenario, Poster> connect) {
        return Arguments.argumentSet(name, connect, true);
    }

    private static Poster meta(Scenario on, boolean async) {
        APIContext context = on.metaContext("unused");
        GuardedMeta.install(on.guard);
        return uri -> {
            Map<String, Object> form = new HashMap<>(Map.of("message", "Hello"));
            if (!async) {
                APIRequest.getExecutor().sendPost(uri.toString(), form, context);
                return;
            }
            var reply = APIRequest.getAsyncExecutor().sendPost(uri.toString(), form, context);
            try {
                reply.get(READ_TIMEOUT, MILLISECONDS);
            } finally {
                reply.cancel(true);
            }
        };
    }

    private static Poster google(Scenario on) {
        var requests = GuardedGoogle.wrap(on.guard, new NetHttpTransport()).createRequestFactory();
        return uri -> {
            HttpResponse response = requests.buildPostRequest(
                            new GenericUrl(uri), ByteArrayContent.fromString("text/plain", "Hello"))
                    .setReadTimeout(READ_TIMEOUT)
                    .setThrowExceptionOnExecuteError(false)
                    .execute();
            try {
                response.parseAsString();
            } finally {
                response.disconnect();
            }
        };
    }

    private static Poster apache(Scenario on) {
        var client = on.closing(GuardedApache.wrap(on.guard, HttpClients.custom())
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setMaxConnPerRoute(AT_ONCE)
                        .build())
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setResponseTimeout(READ_TIMEOUT, MILLISECONDS)
                        .build())
                .build());
        return uri -> client.execute(
                ClassicRequestBuilder.post(uri).setEntity("Hello").build(),
                response -> EntityUtils.toString(response.getEntity()));
    }

    private static Poster jaxRs(Scenario on, ClientBuilder builder) {
        var client = on.closing(Recipes.jaxRs(on.guard, builder.readTimeout(READ_TIMEOUT, MILLISECONDS)));
        return uri -> {
            try (var response = client.target(uri).request().post(Entity.text("Hello"))) {
                response.readEntity(String.class);
            }
        };
    }

    @ParameterizedTest
    @MethodSource("adapters")
    void cancelsTimeoutsAndDropsLeaveNoDuplicateAndNoConnection(Function<Scenario, Poster> connect, boolean hangsUp)
            throws Exception {
        Random random = new Random(12);
        Semaphore places = new Semaphore(AT_ONCE);
        AtomicInteger answered = new AtomicInteger();
        try (Scenario on = new Scenario(Api.META);
                UnreliableServer server = new UnreliableServer(on.clock, 12)) {
            Poster poster = connect.apply(on);
            for (int post = 0; post < POSTS; post++) {
                places.acquire();
                URI uri = server.uriOf(post);
                Thread caller = Thread.startVirtualThread(() -> {
                    try {
                        poster.post(uri);
                        answered.incrementAndGet();
                    } catch (Exception _) {
                        // Most posts are meant to fail. The server knows what became of each.
                    } finally {
                        places.release();
                    }
                });
                interruptAfter(caller, random.nextInt(3) == 0 ? random.nextInt(15) : 1500);
            }
            places.acquire(AT_ONCE);

            assertThat(server.duplicates()).isEmpty();
            if (hangsUp) {
                assertThat(server.forgottenConnections(Duration.ofSeconds(20))).isZero();
            }
            assertThat(answered).hasValueGreaterThan(POSTS / 10);
        }
    }

    private static void interruptAfter(Thread caller, int millis) {
        CompletableFuture.delayedExecutor(millis, MILLISECONDS).execute(caller::interrupt);
    }
}
