package dev.respite.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.respite.BlockedException;
import dev.respite.http.Call;
import dev.respite.spring.internal.clients.RequestAttributes;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Request;
import dev.respite.testkit.Response;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.AbstractResource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.client.MultipartBodyBuilder;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.BodyInserters;
import org.springframework.web.reactive.function.client.WebClient;

/** What a guard learns of a request through Spring's clients, and that learning it uses nothing up. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RequestBodiesTest {
    @AutoClose
    private final Boot boot = new Boot().module(false);

    private final List<Request> received = new CopyOnWriteArrayList<>();

    @AutoClose
    private final LoopbackServer server = LoopbackServer.start(boot.clock, request -> {
        received.add(request);
        if (request.body().contains("hurried")) {
            return Response.of(429, "{}").withHeader("Retry-After", "1");
        }
        return (request.body() + request.headers()).contains("limited")
                ? Response.of(400, "{\"error\":{\"code\":17}}")
                : Response.of(200, "{}");
    });

    private final URI uri = server.uri("/me/feed");

    @BeforeEach
    void reset() {
        boot.clock.advance(Duration.ofDays(2));
        received.clear();
    }

    @BeforeAll
    void start() {
        boot.start("respite.apps.api: { platform: meta, hosts: 127.0.0.1 }");
    }

    private static MultiValueMap<String, String> form(String token) {
        return new LinkedMultiValueMap<>(Map.of("access_token", List.of(token)));
    }

    private static MultiValueMap<String, Object> upload(String token) {
        MultiValueMap<String, Object> parts = new LinkedMultiValueMap<>();
        parts.add("source", new ByteArrayResource(new byte[Call.MAX_CONTENT_BYTES + 1]));
        parts.add("access_token", token);
        return parts;
    }

    private Consumer<String> poster(String way) {
        RestClient rest = boot.get(RestClient.Builder.class).build();
        WebClient web = boot.get(WebClient.Builder.class).build();
        Consumer<RestClient.RequestHeadersSpec<?>> run =
                request -> request.retrieve().toBodilessEntity();
        Consumer<WebClient.RequestHeadersSpec<?>> block =
                request -> request.retrieve().toBodilessEntity().block();
        return switch (way) {
            case "rest form" -> token -> run.accept(rest.post().uri(uri).body(form(token)));
            case "rest multipart" -> token -> run.accept(rest.post().uri(uri).body(upload(token)));
            case "rest header" -> token -> run.accept(rest.post().uri(uri).header("Access-Token", token));
            case "template form" -> token -> boot.restTemplate().postForEntity(uri, form(token), String.class);
            case "web form" -> token -> block.accept(web.post().uri(uri).body(BodyInserters.fromFormData(form(token))));
            case "web text" ->
                token -> block.accept(web.post()
                        .uri(uri)
                        .contentType(MediaType.APPLICATION_FORM_URLENCODED)
                        .bodyValue("access_token=" + token));
            case "web multipart" -> token -> block.accept(web.post().uri(uri).bodyValue(upload(token)));
            case "web parts" ->
                token -> block.accept(web.post().uri(uri).body(BodyInserters.fromMultipartData(upload(token))));
            default -> token -> block.accept(web.post().uri(uri).header("Access-Token", token));
        };
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rest form",
                "rest multipart",
                "rest header",
                "template form",
                "web form",
                "web text",
                "web multipart",
                "web parts",
                "web header"
            })
    void aTokenIsFoundWhereverItTravels(String way) {
        Consumer<String> post = poster(way);

        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> post.accept("limited")).isInstanceOf(BlockedException.class);
        }
        post.accept("healthy");

        assertThat(received).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void jsonThatCanBeWrittenOnlyOnceArrivesWhole(boolean web) {
        Object body = Map.of("ids", List.of(1, 2).iterator());

        if (web) {
            boot.get(WebClient.Builder.class)
                    .build()
                    .post()
                    .uri(uri)
                    .bodyValue(body)
                    .retrieve()
                    .toBodilessEntity()
                    .block();
        } else {
            boot.get(RestClient.Builder.class)
                    .build()
                    .post()
                    .uri(uri)
                    .contentType(MediaType.APPLICATION_JSON)
                    .body(body)
                    .retrieve()
                    .toBodilessEntity();
        }

        assertThat(received).extracting(Request::body).containsExactly("{\"ids\":[1,2]}");
    }

    record Page(Object ids) {}

    @ParameterizedTest
    @CsvSource({
        "true,iterator",
        "true,stream",
        "true,nested",
        "true,list",
        "true,unmodifiable",
        "true,queue",
        "false,iterator",
        "false,nested",
        "false,queue"
    })
    @SuppressWarnings("StreamToIterable") // That mistake is one of the cases.
    void aRefusedPartIsSentAgainOnlyWithItsItems(boolean web, String kind) {
        List<String> items = List.of("hurried");
        Object value = switch (kind) {
            case "iterator" -> items.iterator();
            case "stream" -> (Iterable<String>) items.stream()::iterator;
            case "nested" -> Map.of("page", new Page(items.iterator()));
            case "unmodifiable" -> new Page(Collections.unmodifiableList(new ArrayList<>(items)));
            case "queue" -> polling(new ArrayDeque<>(items));
            default -> new Page(items);
        };
        MultipartBodyBuilder form = new MultipartBodyBuilder();
        form.part("ids", value, MediaType.APPLICATION_JSON);

        Throwable failure = catchThrowable(() -> {
            if (web) {
                var request = boot.get(WebClient.Builder.class).build().post().uri(uri);
                request.bodyValue(form.build()).retrieve().toBodilessEntity().block();
            } else {
                var request = boot.get(RestClient.Builder.class).build().post().uri(uri);
                request.contentType(MediaType.MULTIPART_FORM_DATA)
                        .body(MultiValueMap.fromSingleValue(Map.of("ids", value)))
                        .retrieve()
                        .toBodilessEntity();
            }
        });

        assertThat(received)
                .hasSize(kind.equals("list") || kind.equals("unmodifiable") ? 3 : 1)
                .allMatch(sent -> sent.body().contains("hurried"));
        assertThat(failure).isInstanceOf(BlockedException.class);
    }

    private static Iterable<String> polling(Queue<String> queue) {
        return () -> Stream.generate(queue::poll).takeWhile(Objects::nonNull).iterator();
    }

    private void postOnce(boolean web, boolean saysOpen, String text) {
        InputStream once = new ByteArrayInputStream(text.getBytes(UTF_8));
        Resource resource = new AbstractResource() {
            @Override
            public String getDescription() {
                return "a download";
            }

            @Override
            public boolean isOpen() {
                return saysOpen;
            }

            @Override
            public long contentLength() {
                return -1;
            }

            @Override
            public InputStream getInputStream() {
                return once;
            }
        };
        if (web) {
            var request = boot.get(WebClient.Builder.class).build().post().uri(uri);
            request.bodyValue(resource).retrieve().toBodilessEntity().block();
        } else {
            var request = boot.get(RestClient.Builder.class).build().post().uri(uri);
            request.contentType(MediaType.APPLICATION_JSON)
                    .body(resource)
                    .retrieve()
                    .toBodilessEntity();
        }
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void aResourceWithOneStreamArrivesWhole(boolean web, boolean saysOpen) {
        postOnce(web, saysOpen, "{}");

        assertThat(received).extracting(Request::body).containsExactly("{}");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRefusedOpenResourceIsNotSentAgain(boolean web) {
        assertThatThrownBy(() -> postOnce(web, true, "hurried")).isInstanceOf(BlockedException.class);

        assertThat(received).extracting(Request::body).containsExactly("hurried");
    }

    @Test
    void attributesNameTheJobTenantAndTarget() {
        Map<String, Object> attributes =
                Map.of(RespiteAttributes.JOB, "post-1", RespiteAttributes.TENANT, "acme", RespiteAttributes.TARGET, 7);

        assertThat(RequestAttributes.describe(Call.of("POST", uri), attributes, new HttpHeaders()))
                .extracting(Call::job, Call::tenant, Call::target)
                .containsExactly("post-1", "acme", "7");
    }
}
