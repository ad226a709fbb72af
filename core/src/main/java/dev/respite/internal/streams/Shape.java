package dev.respite.internal.streams;

import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.channels.ReadableByteChannel;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Flow;
import java.util.stream.BaseStream;

/**
 * What a class alone tells {@link OneShotValues}.
 *
 * @param oneShot whether its objects can be written only once, or hide what would show that they cannot
 * @param fields where else to look
 */
record Shape(boolean oneShot, List<Field> fields) {
    private static final Shape ONE_SHOT = new Shape(true, List.of());

    private static final List<Class<?>> ONE_SHOT_TYPES = List.of(
            Iterator.class,
            Enumeration.class,
            BaseStream.class,
            InputStream.class,
            Reader.class,
            ReadableByteChannel.class,
            Flow.Publisher.class);

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            if (isOneShot(type) || Arrays.stream(type.getMethods()).anyMatch(Shape::getsOneShot)) {
                return ONE_SHOT;
            }
            Shape shape = isContainer(type) ? ofContainer(type) : ofBean(type);
            return shape.fields().stream().map(Field::getType).anyMatch(Shape::isQueue) ? ONE_SHOT : shape;
        }
    };

    static Shape of(Class<?> type) {
        return SHAPES.get(type);
    }

    private static boolean isOneShot(Class<?> type) {
        return isQueue(type) || ONE_SHOT_TYPES.stream().anyMatch(oneShot -> oneShot.isAssignableFrom(type));
    }

    /** Its owner may well read it by polling. A {@code LinkedList} counts only where it is declared as a queue. */
    private static boolean isQueue(Class<?> type) {
        return Queue.class.isAssignableFrom(type) && !List.class.isAssignableFrom(type);
    }

    /** A serializer calls a getter, which may reach what no field of the search does. */
    private static boolean getsOneShot(Method method) {
        return method.getName().startsWith("get")
                && method.getParameterCount() == 0
                && !Modifier.isStatic(method.getModifiers())
                && isOneShot(method.getReturnType());
    }

    private static boolean isContainer(Class<?> type) {
        return Collection.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type)
                || Map.Entry.class.isAssignableFrom(type);
    }

    /**
     * Any field may feed a container's iterator, even a transient one or the outer object. So one that is closed to us,
     * as in the JDK's wrappers, may hide a cursor. Those of {@link AbstractMap} only cache views.
     */
    private static Shape ofContainer(Class<?> type) {
        List<Field> fields = referencesOf(type).stream()
                .filter(field -> field.getDeclaringClass() != AbstractMap.class)
                .toList();
        return fields.stream().allMatch(Field::trySetAccessible) ? new Shape(false, fields) : ONE_SHOT;
    }

    /** As in a container, any field of an {@code Iterable} may feed its iterator. */
    private static Shape ofBean(Class<?> type) {
        boolean iterable = Iterable.class.isAssignableFrom(type);
        List<Field> fields = referencesOf(type).stream()
                .filter(field -> !field.getDeclaringClass().getName().startsWith("java."))
                .filter(field -> iterable || !(Modifier.isTransient(field.getModifiers()) || isOuterInstance(field)))
                .filter(Field::trySetAccessible)
                .toList();
        return new Shape(false, fields);
    }

    private static List<Field> referencesOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            Arrays.stream(owner.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .filter(field -> !field.getType().isPrimitive())
                    .forEach(fields::add);
        }
        return fields;
    }

    /** No serializer follows it, and it may lead to the whole application. */
    private static boolean isOuterInstance(Field field) {
        return field.isSynthetic() && field.getName().startsWith("this$");
    }
}
