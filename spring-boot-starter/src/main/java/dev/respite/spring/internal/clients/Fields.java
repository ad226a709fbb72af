package dev.respite.spring.internal.clients;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Reads what Spring's adapters of HTTP clients know but have no getter for. */
public final class Fields {
    private Fields() {}

    /** The field's value, or null if there is no such field or it is closed to us. */
    public static @Nullable Object read(Object owner, String name) {
        Field field = ReflectionUtils.findField(owner.getClass(), name);
        return field != null && field.trySetAccessible() ? ReflectionUtils.getField(field, owner) : null;
    }
}
