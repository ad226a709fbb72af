package dev.respite.examples.clients;

import static dev.respite.examples.clients.JaxRsTest.builders;
import static dev.respite.examples.clients.Scenario.blockIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.platform.Platforms;
import dev.respite.testkit.Answer;
import dev.respite.testkit.Request;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.Entity;
import jakarta.ws.rs.client.WebTarget;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.glassfish.jersey.client.ClientProperties;
import org.glassfish.jersey.client.JerseyClientBuilder;
import org.glassfish.jersey.client.RequestEntityProcessing;
import org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JAX-RS clients against dropped connections, stalled bodies and entities that can be written only once. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JaxRsFaultsTest {
    private static final Call POST = Call.of("POST", "http://127.0.0.1/1234/feed");

    @AutoClose
    private final Scenario on = new Scenario(Api.META);

    private WebTarget guarded(ClientBuilder builder) {
        return on.closing(Recipes.jaxRs(on.guard, builder)).target(on.url("/1234/feed"));
    }

    static Stream<Arguments> idempotentWrites() {
        return Stream.of(Arguments.of("PUT", Entity.text("Hello")), Arguments.of("DELETE", null))
                .flatMap(write -> builders().map(builder -> Arguments.of(builder, write.get()[0], write.get()[1])));
    }

    @ParameterizedTest
    @MethodSource("idempotentWrites")
    void aDroppedPutOrDeleteIsSentOnceAndARefusedOneAgain(ClientBuilder builder, String method, Entity<?> entity) {
        WebTarget target = guarded(builder);
        on.script(on.api.shortWait(), on.api.success(), Answer.drop());
        assertThat(target.request().method(method, entity, String.class))
                .isEqualTo(on.api.success().body());
        assertThat(catchThrowable(() -> target.request().method(method, entity, String.class)))
                .isNotNull();
        assertThat(on.received).extracting(Request::method).containsExactly(method, method, method);
    }

    @Test
    void jerseyBuffersADeleteWhenToldTo() {
        guarded(new JerseyClientBuilder())
                .property(ClientProperties.REQUEST_ENTITY_PROCESSING, RequestEntityProcessing.BUFFERED)
                .request()
                .delete(String.class);
        assertThat(on.received.getFirst().header("Transfer-Encoding")).isEmpty();
    }

    /** Quarkus reads all of a body before it returns a response. */
    static Stream<ClientBuilder> streaming() {
        return Stream.of(new JerseyClientBuilder(), new ResteasyClientBuilderImpl());
    }

    private static byte[] unfinishedError(String start) {
        return ("HTTP/1.1 400 \r\nRetry-After: 60\r\nContent-Length: 40\r\n\r\n" + start).getBytes(UTF_8);
    }

    @ParameterizedTest
    @MethodSource("streaming")
    void aLambdasStalledErrorIsJudgedByWhatHasArrived(ClientBuilder builder) {
        WebTarget target = on.closing(builder.build()).target(on.url("/1234/feed"));
        on.script(Answer.stall(unfinishedError("{\"error\":{\"code\":4}}")));

        var result = on.guard.attempt(POST, () -> target.request().post(Entity.text("Hello")));

        assertThat(result.getLeft().rule()).isEqualTo("meta.app-limit");
    }

    @ParameterizedTest
    @MethodSource("streaming")
    void aLambdasErrorThatGoesOnAfterAStallArrivesWhole(ClientBuilder builder) throws Exception {
        String start = "{\"error\":{\"code\":100,";
        String rest = "\"message\":\"Slow!\"}}";
        try (ServerSocket slow = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            WebTarget target = on.closing(builder.build()).target("http://127.0.0.1:" + slow.getLocalPort());
            var response = new FutureTask<Response>(
                    () -> on.guard.execute(POST, () -> target.request().post(Entity.text("Hello"))));
            Thread.ofVirtual().start(response);
            try (Socket connection = slow.accept()) {
                connection.getOutputStream().write(unfinishedError(start));
                Response error = response.get();
                connection.getOutputStream().write(rest.getBytes(UTF_8));

                assertThat(error.readEntity(String.class)).isEqualTo(start + rest);
            }
        }
    }

    record Ids(Iterable<String> ids) {}

    public static final class IdsWriter implements MessageBodyWriter<Ids> {
        @Override
        public boolean isWriteable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
            return type == Ids.class;
        }

        @Override
        public void writeTo(
                Ids entity,
                Class<?> type,
                Type generic,
                Annotation[] annotations,
                MediaType media,
                MultivaluedMap<String, Object> headers,
                OutputStream out)
                throws IOException {
            for (String id : entity.ids()) {
                out.write(id.getBytes(UTF_8));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("dev.respite.examples.clients.JaxRsTest#builders")
    void aRefusedEntityThatHoldsAnIteratorIsNotSentAgain(ClientBuilder builder) {
        WebTarget target = guarded(builder.register(IdsWriter.class));
        on.script(on.api.shortWait());
        Iterator<String> cursor = List.of("1", "2").iterator();
        Ids ids = new Ids(() -> cursor);

        Throwable failure = catchThrowable(() -> target.request().post(Entity.text(ids), String.class));

        assertThat(on.received).extracting(Request::body).containsExactly("12");
        assertThat(blockIn(failure)).isPresent();
    }

    private static final class Outbox extends AbstractCollection<String> {
        private final Queue<String> unsent = new ConcurrentLinkedQueue<>(List.of("1", "2"));

        @Override
        public Iterator<String> iterator() {
            return Stream.generate(unsent::poll).takeWhile(Objects::nonNull).iterator();
        }

        @Override
        public int size() {
            return unsent.size();
        }
    }

    @ParameterizedTest
    @MethodSource("dev.respite.examples.clients.JaxRsTest#builders")
    void aRefusedCollectionThatPollsAQueueIsNotSentAgain(ClientBuilder builder) {
        WebTarget target = guarded(builder.register(IdsWriter.class));
        on.script(on.api.shortWait());

        Throwable failure = catchThrowable(() -> target.request().post(Entity.text(new Ids(new Outbox()))));

        assertThat(on.received).extracting(Request::body).containsExactly("12");
        assertThat(blockIn(failure)).isPresent();
    }

    /** Like many lazy collections, it is serialized as a copy of its items. */
    private static final class Rows extends AbstractCollection<String> implements Serializable {
        private static final long serialVersionUID = 1L;

        private final transient Iterator<String> cursor = List.of("1", "2").iterator();

        @Override
        public Iterator<String> iterator() {
            return cursor;
        }

        @Override
        public int size() {
            return 2;
        }

        Object writeReplace() {
            return new ArrayList<>(this);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.respite.examples.clients.JaxRsTest#builders")
    void aWrappedCursorThatSerializingWouldDrainIsSentWholeAndOnce(ClientBuilder builder) {
        WebTarget target = guarded(builder.register(IdsWriter.class));
        on.script(on.api.shortWait());
        Ids ids = new Ids(Collections.unmodifiableCollection(new Rows()));

        Throwable failure = catchThrowable(() -> target.request().post(Entity.text(ids)));

        assertThat(on.received).extracting(Request::body).containsExactly("12");
        assertThat(blockIn(failure)).isPresent();
    }

    @ParameterizedTest
    @MethodSource("dev.respite.examples.clients.JaxRsTest#builders")
    void aRefusedUnmodifiableListIsSentAgain(ClientBuilder builder) {
        WebTarget target = guarded(builder.register(IdsWriter.class));
        on.script(on.api.shortWait());
        Ids ids = new Ids(Collections.unmodifiableList(new ArrayList<>(List.of("1", "2"))));

        target.request().post(Entity.text(ids), String.class);

        assertThat(on.received).extracting(Request::body).containsExactly("12", "12");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "application/octet-stream", "application/json"})
    void aLambdasRefusalFreesResteasysConnection(String type) {
        ClientBuilder oneConnection = new ResteasyClientBuilderImpl()
                .connectionPoolSize(1)
                .maxPooledPerRoute(1)
                .connectionCheckoutTimeout(2, TimeUnit.SECONDS);
        WebTarget target = on.closing(oneConnection.build()).target(on.url("/posts"));
        Guard guard = on.closing(on.onTheClock(Guard.builder(Platforms.HTTP)).build());
        Map<String, List<String>> headers = new HashMap<>(Map.of("Retry-After", List.of("100")));
        if (!type.isEmpty()) {
            headers.put("Content-Type", List.of(type));
        }

        for (String account : List.of("1", "2", "3")) {
            on.script(Answer.bytes(429, headers, "Too many requests".getBytes(UTF_8)));
            Call call = Call.of("GET", on.url("/posts")).account(account);

            assertThat(guard.attempt(call, () -> target.request().get()).isLeft())
                    .isTrue();
        }
        assertThat(on.received).hasSize(3);
    }

    @ParameterizedTest
    @MethodSource("streaming")
    void aLambdasErrorWithNoContentTypeIsReadAndLeftWhole(ClientBuilder builder) {
        WebTarget target = on.closing(builder.build()).target(on.url("/1234/feed"));
        String invalid = "{\"error\":{\"code\":100}}";
        on.script(
                Answer.bytes(403, Map.of(), invalid.getBytes(UTF_8)),
                Answer.bytes(403, Map.of(), "{\"error\":{\"code\":4}}".getBytes(UTF_8)));

        var error = on.guard.attempt(POST, () -> target.request().post(Entity.text("Hello")));
        assertThat(error.get().readEntity(String.class)).isEqualTo(invalid);

        var refusal = on.guard.attempt(POST, () -> target.request().post(Entity.text("Hello")));
        assertThat(refusal.getLeft().rule()).isEqualTo("meta.app-limit");
    }
}
