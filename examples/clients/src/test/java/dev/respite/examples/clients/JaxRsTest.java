package dev.respite.examples.clients;

import static dev.respite.examples.clients.Scenario.blockIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.sdks.RespiteFeature;
import dev.respite.testkit.Answer;
import dev.respite.testkit.Request;
import dev.respite.testkit.Response;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import jakarta.activation.DataSource;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientRequestFilter;
import jakarta.ws.rs.client.ClientResponseContext;
import jakarta.ws.rs.client.ClientResponseFilter;
import jakarta.ws.rs.client.Entity;
import jakarta.ws.rs.client.WebTarget;
import jakarta.ws.rs.core.Form;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.xml.transform.stream.StreamSource;
import org.glassfish.jersey.client.JerseyClientBuilder;
import org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The guard among an application's own providers. */
@Timeout(30)
class JaxRsTest {
    private final Scenario on = new Scenario(Api.META);

    static Stream<ClientBuilder> builders() {
        return Stream.of(new JerseyClientBuilder(), new ResteasyClientBuilderImpl(), Posts.quarkus());
    }

    @AfterEach
    void stop() {
        on.close();
    }

    private WebTarget guarded(ClientBuilder builder) {
        return on.closing(Recipes.jaxRs(on.guard, builder)).target(on.url("/1234/feed"));
    }

    public static final class OwnFilters implements ClientRequestFilter, ClientResponseFilter {
        final List<Integer> statuses = new CopyOnWriteArrayList<>();

        @Override
        public void filter(ClientRequestContext request) {
            request.getHeaders().add("Authorization", "Bearer one");
        }

        @Override
        public void filter(ClientRequestContext request, ClientResponseContext response) {
            statuses.add(response.getStatus());
        }
    }

    record Post(String text) {}

    public static final class PostWriter implements MessageBodyWriter<Post> {
        @Override
        public boolean isWriteable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
            return type == Post.class;
        }

        @Override
        public void writeTo(
                Post post,
                Class<?> type,
                Type generic,
                Annotation[] annotations,
                MediaType media,
                MultivaluedMap<String, Object> headers,
                OutputStream out)
                throws IOException {
            out.write(post.text().getBytes(UTF_8));
        }
    }

    @ParameterizedTest
    @MethodSource("builders")
    void otherFiltersLeaveOneMarkAndSeeOnlyTheFinalReply(ClientBuilder builder) throws Exception {
        OwnFilters filters = new OwnFilters();
        on.script(on.api.shortWait(), on.api.shortWait(), on.api.success().withHeader("X-Attempt", "3"));
        try (var response = guarded(builder.register(filters))
                .request()
                .async()
                .post(Entity.text("Hello"))
                .get()) {
            assertThat(response.getHeaderString("X-Attempt")).isEqualTo("3");
            assertThat(response.readEntity(String.class))
                    .isEqualTo(on.api.success().body());
        }
        assertThat(filters.statuses).containsExactly(200);
        assertThat(on.received).hasSize(3).allSatisfy(request -> {
            assertThat(request.headers())
                    .isEqualTo(on.received.get(0).headers())
                    .containsEntry("Authorization", List.of("Bearer one"));
            assertThat(request.body()).isEqualTo("Hello");
        });
    }

    @ParameterizedTest
    @MethodSource("builders")
    void providersOfOneTargetServeItsRepeatedRequest(ClientBuilder builder) {
        WebTarget target = on.closing(builder.build())
                .target(on.url("/1234/feed"))
                .register(new RespiteFeature(on.guard))
                .register(PostWriter.class);
        on.script(on.api.shortWait());
        assertThat(target.request().post(Entity.text(new Post("Hello")), String.class))
                .isEqualTo(on.api.success().body());
        assertThat(on.received).extracting(Request::body).containsExactly("Hello", "Hello");
    }

    @ParameterizedTest
    @MethodSource("builders")
    void aTokenInAFormObjectNamesTheAccount(ClientBuilder builder) {
        WebTarget target = guarded(builder);
        on.script(Api.meta(17));
        assertThat(List.of("one", "two", "one"))
                .map(token -> blockIn(catchThrowable(() ->
                                target.request().post(Entity.form(new Form("access_token", token)), String.class)))
                        .isPresent())
                .containsExactly(true, false, true);
    }

    @ParameterizedTest
    @MethodSource("builders")
    void aPostWithNoBodyIsSentOnceAndAGetIsRepeated(ClientBuilder builder) {
        WebTarget target = guarded(builder);
        on.script(on.api.shortWait(), on.api.success(), Answer.drop());
        assertThat(target.request().get(String.class))
                .isEqualTo(on.api.success().body());
        assertThat(catchThrowable(() -> target.request().method("POST"))).isNotNull();
        assertThat(on.received).extracting(Request::method).containsExactly("GET", "GET", "POST");
    }

    @ParameterizedTest
    @MethodSource("builders")
    void theExceptionOfAnErrorAfterARefusalHoldsThatErrorsBody(ClientBuilder builder) {
        on.script(on.api.shortWait(), Api.meta(100));
        var failure = catchThrowableOfType(
                WebApplicationException.class,
                () -> guarded(builder).request().post(Entity.text("Hello"), String.class));
        assertThat(failure.getResponse().readEntity(String.class))
                .isEqualTo(Api.meta(100).body());
    }

    static Stream<Arguments> streamsInDisguise() {
        Supplier<InputStream> xml = () -> new ByteArrayInputStream("<a/>".getBytes(UTF_8));
        return Stream.of(
                Arguments.of(new JerseyClientBuilder(), new OneStream(xml.get())),
                Arguments.of(new ResteasyClientBuilderImpl(), new OneStream(xml.get())),
                Arguments.of(new ResteasyClientBuilderImpl(), new StreamSource(xml.get())));
    }

    private record OneStream(InputStream getInputStream) implements DataSource {
        @Override
        public OutputStream getOutputStream() {
            return OutputStream.nullOutputStream();
        }

        @Override
        public String getContentType() {
            return "application/xml";
        }

        @Override
        public String getName() {
            return "a.xml";
        }
    }

    @ParameterizedTest
    @MethodSource("streamsInDisguise")
    void aRefusedEntityThatHoldsAStreamIsNotSentAgain(ClientBuilder builder, Object entity) {
        on.script(on.api.shortWait());
        assertThat(blockIn(catchThrowable(() -> guarded(builder).request().post(Entity.xml(entity), String.class))))
                .isPresent();
        assertThat(on.received)
                .extracting(Request::body)
                .singleElement()
                .asString()
                .contains("<a/>");
    }

    @Test
    void aDownloadThatQuarkusWritesToAFileIsNotRepeated() {
        on.script(Api.json(429, "{}").withHeader("Retry-After", "2"));
        assertThat(blockIn(
                        catchThrowable(() -> guarded(Posts.quarkus()).request().get(File.class))))
                .isPresent();
        assertThat(on.received).hasSize(1);
    }

    @Test
    void aWaitLeavesQuarkussEventLoopFree() throws Exception {
        List<Boolean> waitedOnTheLoop = new CopyOnWriteArrayList<>();
        Guard guard = Guard.builder(on.api.platform)
                .clock(on.clock)
                .timer(wait -> {
                    waitedOnTheLoop.add(Context.isOnEventLoopThread());
                    on.clock.advance(wait);
                    return CompletableFuture.completedFuture(null);
                })
                .build();
        WebTarget target = on.closing(Recipes.jaxRs(guard, Posts.quarkus())).target(on.url("/1234/feed"));
        Response refusal = on.api.shortWait();
        guard.attempt(
                Call.of("POST", target.getUri()), () -> Reply.of(refusal.status(), refusal.headers(), refusal.body()));
        on.script(refusal);
        Vertx vertx = Vertx.vertx();
        on.closing(vertx::close);

        CompletableFuture<CompletionStage<String>> sent = new CompletableFuture<>();
        vertx.runOnContext(loop -> sent.complete(target.request().rx().post(Entity.text("Hello"), String.class)));

        assertThat(sent.get().toCompletableFuture().get())
                .isEqualTo(on.api.success().body());
        assertThat(waitedOnTheLoop).containsExactly(false, false);
    }

    @ParameterizedTest
    @MethodSource("builders")
    void a401ReachesTheCaller(ClientBuilder builder) {
        on.script(Api.json(401, "{\"error\":{\"code\":190}}").withHeader("WWW-Authenticate", "Bearer"));
        try (var response = guarded(builder).request().post(Entity.text("Hello"))) {
            assertThat(response.getStatus()).isEqualTo(401);
            assertThat(response.getHeaderString("WWW-Authenticate")).isEqualTo("Bearer");
            // HttpURLConnection drops the body of a 401 to a request that it has streamed.
            boolean streamed = on.received.get(0).header("Transfer-Encoding").isPresent();
            assertThat(streamed).isEqualTo(builder instanceof JerseyClientBuilder && Scenario.URL_CONNECTION_RESENDS);
            assertThat(response.readEntity(String.class)).isEqualTo(streamed ? "" : "{\"error\":{\"code\":190}}");
        }
    }
}
