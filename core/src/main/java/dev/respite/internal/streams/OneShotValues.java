package dev.respite.internal.streams;

import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.Enumeration;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;

/**
 * Searches an object for anything that a serializer would use up, such as an iterator. Written a second time, such an
 * object is still valid JSON, so nothing else would show that its items are missing.
 */
public final class OneShotValues {
    /** An object with more containers than this is taken to hold one, which costs only its retry. */
    private static final int MAX_VISITS = 10_000;

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; owner != null && !isOfTheJdk(owner); owner = owner.getSuperclass()) {
                Arrays.stream(owner.getDeclaredFields())
                        .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                        .filter(field -> !field.getType().isPrimitive() && !isOuterInstance(field))
                        .filter(Field::trySetAccessible)
                        .forEach(fields::add);
            }
            return List.copyOf(fields);
        }
    };

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Object> left = new ArrayDeque<>();
    private final Predicate<Object> isOpaque;

    private OneShotValues(Predicate<Object> isOpaque) {
        this.isOpaque = isOpaque;
    }

    /** Whether the value is or holds one. What {@code isOpaque} accepts is neither suspected nor looked into. */
    public static boolean foundIn(@Nullable Object value, Predicate<Object> isOpaque) {
        try {
            return new OneShotValues(isOpaque).search(value);
        } catch (IllegalAccessException | RuntimeException | LinkageError _) {
            // A lazy collection that cannot load, for example.
            return true;
        }
    }

    private boolean search(@Nullable Object root) throws IllegalAccessException {
        add(root);
        for (Object value = left.poll(); value != null; value = left.poll()) {
            if (isOneShot(value) || seen.size() > MAX_VISITS) {
                return true;
            }
            addPartsOf(value);
        }
        return false;
    }

    private static boolean isOneShot(Object value) {
        return value instanceof Iterator
                || value instanceof Enumeration
                || value instanceof BaseStream
                || value instanceof InputStream
                || value instanceof Reader
                || value instanceof ReadableByteChannel
                || value instanceof Flow.Publisher;
    }

    private void addPartsOf(Object value) throws IllegalAccessException {
        switch (value) {
            case Collection<?> items -> items.forEach(this::add);
            case Map<?, ?> map -> map.values().forEach(this::add);
            case Object[] items -> Arrays.asList(items).forEach(this::add);
            case Map.Entry<?, ?> entry -> add(entry.getValue());
            case Optional<?> optional -> add(optional.orElse(null));
            case AtomicReference<?> reference -> add(reference.get());
            default -> {
                for (Field field : FIELDS.get(value.getClass())) {
                    add(field.get(value));
                }
            }
        }
    }

    private void add(@Nullable Object value) {
        boolean plain = value instanceof CharSequence
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof Enum;
        if (value != null && !plain && !isOpaque.test(value) && seen.add(value)) {
            left.add(value);
        }
    }

    private static boolean isOfTheJdk(Class<?> type) {
        return type.getName().startsWith("java.");
    }

    /** No serializer follows it, and it may lead to the whole application. */
    private static boolean isOuterInstance(Field field) {
        return field.isSynthetic() && field.getName().startsWith("this$");
    }
}
