package dev.respite.spring.internal.webclient;

import java.io.InputStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.io.Resource;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpEntity;
import org.springframework.http.client.MultipartBodyBuilder;
import org.springframework.http.codec.multipart.Part;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.reactive.function.BodyInserter;
import org.springframework.web.reactive.function.BodyInserters;

/** Tells whether a WebClient can write a request's body a second time. */
final class RepeatableBodies {
    /** Inserters are opaque, but each factory method has a class of its own. Any other may hold a one-shot publisher. */
    private static final Set<Class<?>> OF_VALUES = Stream.<Object>of(
                    BodyInserters.empty(),
                    BodyInserters.fromValue(""),
                    BodyInserters.fromValue("", new ParameterizedTypeReference<String>() {}),
                    BodyInserters.fromFormData(new LinkedMultiValueMap<>()),
                    BodyInserters.fromMultipartData(new LinkedMultiValueMap<>()))
            .map(Object::getClass)
            .collect(Collectors.toUnmodifiableSet());

    private RepeatableBodies() {}

    static boolean includes(BodyInserter<?, ?> body) {
        return OF_VALUES.contains(body.getClass())
                && Arrays.stream(body.getClass().getDeclaredFields())
                        .allMatch(
                                value -> value.trySetAccessible() && !isOneShot(ReflectionUtils.getField(value, body)));
    }

    /** Whether writing uses up a value, or one part of a multipart value. */
    private static boolean isOneShot(@Nullable Object value) {
        if (value instanceof MultipartBodyBuilder form) {
            return isOneShot(form.build());
        }
        if (value instanceof MultiValueMap<?, ?> parts) {
            return parts.values().stream().flatMap(Collection::stream).anyMatch(RepeatableBodies::isOneShot);
        }
        if (value instanceof HttpEntity<?> part) {
            return isOneShot(part.getBody());
        }
        return (value instanceof Resource resource && resource.isOpen())
                || value instanceof InputStream
                || value instanceof DataBuffer
                || value instanceof Publisher
                || value instanceof Part;
    }
}
