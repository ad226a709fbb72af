package dev.respite.spring.internal.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import dev.respite.internal.rules.Rulebook;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Clock;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpRequest;
import org.springframework.http.ResponseEntity;
import org.springframework.util.ClassUtils;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Reads {@code ResponseEntity} and the exceptions of Spring's clients, for annotations and guarded lambdas. It is found
 * as a service, so there is nothing to register.
 */
public final class SpringReplyReader implements ReplyReader {
    /**
     * Marks a limit that a guard has judged and let through, such as a 429 after a redirect. Headers are all that
     * Spring carries from a response to the entity or exception made of it.
     */
    public static final String GUARDED = "Respite-Guarded";

    private static final int MAX_CAUSES = 16;
    private static final boolean WEB = isPresent("org.springframework.http.ResponseEntity");
    private static final boolean WEBFLUX = isPresent("org.springframework.web.reactive.function.client.WebClient");
    private static final JsonFactory JSON = new JsonFactory();

    public static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, SpringReplyReader.class.getClassLoader());
    }

    @Override
    public @Nullable Reply read(Object outcome) {
        HttpHeaders headers = headersOf(outcome);
        if (headers == null || headers.getFirst(GUARDED) != null) {
            return null;
        }
        if (outcome instanceof ResponseEntity<?> entity) {
            return reply(entity.getStatusCode().value(), toMap(headers), entity.getBody());
        }
        if (outcome instanceof RestClientResponseException e) {
            return Reply.ofBytes(e.getStatusCode().value(), toMap(headers), e.getResponseBodyAsByteArray());
        }
        WebClientResponseException e = (WebClientResponseException) outcome;
        Reply reply = Reply.ofBytes(e.getStatusCode().value(), toMap(headers), e.getResponseBodyAsByteArray());
        HttpRequest request = e.getRequest();
        return request == null ? reply : reply.to(Call.of(request.getMethod().name(), request.getURI()));
    }

    /** Whether a result or an exception holds a limit that a guarded client has already dealt with. */
    public static boolean isGuardedLimit(@Nullable Object outcome) {
        Object next = outcome;
        for (int depth = 0; next != null && depth < MAX_CAUSES; depth++) {
            HttpHeaders headers = headersOf(next);
            if (headers != null) {
                return headers.getFirst(GUARDED) != null;
            }
            next = next instanceof Throwable failure ? failure.getCause() : null;
        }
        return false;
    }

    /** Whether a reply that a guard hands to its caller needs the {@link #GUARDED} mark. */
    public static boolean needsMark(Guard guard, Call call, Reply reply, Clock clock) {
        try {
            return !Rulebook.stateless(guard.platform())
                    .read(call, reply, clock.millis())
                    .limits()
                    .isEmpty();
        } catch (RuntimeException loggedByTheGuard) {
            // The call has been made, and a fault in reading its reply must neither fail nor repeat it.
            return true;
        }
    }

    private static @Nullable HttpHeaders headersOf(Object outcome) {
        if (WEB && outcome instanceof ResponseEntity<?> entity) {
            return entity.getHeaders();
        }
        if (WEB && outcome instanceof RestClientResponseException e) {
            return e.getResponseHeaders() == null ? HttpHeaders.EMPTY : e.getResponseHeaders();
        }
        return WEBFLUX && outcome instanceof WebClientResponseException e ? e.getHeaders() : null;
    }

    /** HttpHeaders is a Map in Spring 6 but not in 7; forEach and getFirst link on both. */
    public static Map<String, List<String>> toMap(HttpHeaders headers) {
        Map<String, List<String>> map = new HashMap<>();
        headers.forEach(map::put);
        return map;
    }

    private static Reply reply(int status, Map<String, List<String>> headers, @Nullable Object body) {
        if (body instanceof byte[] bytes) {
            return Reply.ofBytes(status, headers, bytes);
        }
        if (body == null || body instanceof String) {
            return Reply.of(status, headers, (String) body);
        }
        headers.keySet().removeIf("content-encoding"::equalsIgnoreCase);
        return Reply.ofStream(status, headers, () -> new ByteArrayInputStream(toJson(body)));
    }

    /** A body that Spring has parsed into a map or a tree of Jackson 2 or 3. The user's own types stay unread. */
    private static byte[] toJson(Object body) {
        if (body.getClass().getName().endsWith(".databind.node.ObjectNode")) {
            return body.toString().getBytes(UTF_8);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), bytes)) {
            write(body, json);
        }
        return bytes.toByteArray();
    }

    private static void write(@Nullable Object value, JsonGenerator json) {
        switch (value) {
            case Map<?, ?> map -> {
                json.writeStartObject();
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    json.writeName(String.valueOf(entry.getKey()));
                    write(entry.getValue(), json);
                }
                json.writeEndObject();
            }
            case Collection<?> items -> {
                json.writeStartArray();
                for (Object item : items) {
                    write(item, json);
                }
                json.writeEndArray();
            }
            case String text -> json.writeString(text);
            case Number number -> json.writeRawValue(number.toString());
            case Boolean flag -> json.writeBoolean(flag);
            case null, default -> json.writeNull();
        }
    }
}
