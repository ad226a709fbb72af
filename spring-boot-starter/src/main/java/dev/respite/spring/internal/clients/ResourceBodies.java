package dev.respite.spring.internal.clients;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;

/** Finds the bodies that a guard must not look into, since a {@link Resource} may have only one stream to give. */
public final class ResourceBodies {
    private ResourceBodies() {}

    /**
     * The resource that will be written, or null if the body is anything else or is in memory.
     *
     * @param writer Spring's writer of a body, which keeps the value that it will write in a field
     */
    public static @Nullable Resource streamedBy(Object writer) {
        for (Field field : writer.getClass().getDeclaredFields()) {
            if (Fields.read(writer, field.getName()) instanceof Resource resource
                    && !(resource instanceof ByteArrayResource)) {
                return resource;
            }
        }
        return null;
    }
}
