package dev.respite.internal.streams;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Searches an object for anything that a serializer would use up, such as an iterator. Written a second time, such an
 * object is still valid JSON, so nothing else would show that its items are missing.
 *
 * <p>The search calls no getter and iterates none of the user's collections, since that may drain a cursor or run a query.
 */
public final class OneShotValues {
    /** An object with more parts than this is taken to hold one, which costs only its retry. */
    private static final int MAX_VISITS = 10_000;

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
            // A list that another thread is changing, or a class that names a missing one.
            return true;
        }
    }

    private boolean search(@Nullable Object root) throws IllegalAccessException {
        add(root);
        for (Object value = left.poll(); value != null; value = left.poll()) {
            if (seen.size() > MAX_VISITS || !addPartsOf(value)) {
                return true;
            }
        }
        return false;
    }

    /** Returns false if the value is one-shot itself, or cannot be looked into without running its code. */
    private boolean addPartsOf(Object value) throws IllegalAccessException {
        switch (value) {
            case Collection<?> items when PlainContainers.include(items) -> items.forEach(this::add);
            case Map<?, ?> map when PlainContainers.include(map) -> map.values().forEach(this::add);
            case Map.Entry<?, ?> entry when PlainContainers.include(entry) -> add(entry.getValue());
            case Object[] items -> Arrays.asList(items).forEach(this::add);
            case Optional<?> optional -> add(optional.orElse(null));
            case AtomicReference<?> reference -> add(reference.get());
            default -> {
                Shape shape = Shape.of(value.getClass());
                for (Field field : shape.fields()) {
                    add(field.get(value));
                }
                return !shape.oneShot();
            }
        }
        return true;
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
}
