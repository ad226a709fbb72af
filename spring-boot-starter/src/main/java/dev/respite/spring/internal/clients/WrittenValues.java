package dev.respite.spring.internal.clients;

import dev.respite.spi.RequestContent;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.util.MimeType;

/** Finds an iterator or a stream among the objects of a body, which Spring calls repeatable all the same. */
public final class WrittenValues {
    private WrittenValues() {}

    /**
     * Whether the body can be written only once.
     *
     * @param writer Spring's writer of a body, which keeps the value that it will write in a field
     */
    public static boolean areUsedUpBy(Object writer) {
        return RequestContent.isUsedUpByWriting(writer, WrittenValues::isOpaque);
    }

    /** What a writer keeps beside its value. A resource that is not open gives a new stream each time. */
    private static boolean isOpaque(Object value) {
        return value instanceof HttpMessageConverter
                || value instanceof HttpMessage
                || value instanceof HttpHeaders
                || value instanceof MimeType
                || value instanceof ParameterizedTypeReference
                || value instanceof ResolvableType
                || (value instanceof Resource resource && !resource.isOpen());
    }
}
