package dev.respite.internal.streams;

import java.io.IOException;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.lang.invoke.MethodHandle;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Looks inside {@code Collections.unmodifiableList} and its kin without iterating them. Their fields are closed to
 * reflection, but the JDK lends serialization libraries a method that hands an object's fields to a stream. To serialize
 * the wrapper instead would call the {@code writeReplace} of its collection, which may drain a cursor.
 */
final class Wrappers {
    private static final Pattern CLASSES =
            Pattern.compile("java\\.util\\.Collections\\$(Unmodifiable|Synchronized)\\w+");

    private static final ClassValue<Optional<MethodHandle>> FIELD_WRITERS = new ClassValue<>() {
        @Override
        protected Optional<MethodHandle> computeValue(Class<?> type) {
            // The topmost class declares the field that holds the collection.
            return type.getSuperclass() == Object.class ? fieldWriterOf(type) : get(type.getSuperclass());
        }
    };

    private Wrappers() {}

    static boolean include(Object value) {
        String name = value.getClass().getName();
        return name.startsWith("java.util.Collections$")
                && CLASSES.matcher(name).matches();
    }

    /** What the wrappers are around, or null if that cannot be told. */
    static @Nullable Object innermostOf(Object wrapper) {
        Object inner = wrapper;
        while (inner != null && include(inner)) {
            inner = contentOf(inner);
        }
        return inner;
    }

    private static @Nullable Object contentOf(Object wrapper) {
        MethodHandle writer = FIELD_WRITERS.get(wrapper.getClass()).orElse(null);
        if (writer == null) {
            return null;
        }
        try {
            Probe probe = new Probe();
            writer.invoke(wrapper, probe);
            return probe.fields.content;
        } catch (Error e) {
            throw e;
        } catch (Throwable _) {
            return null;
        }
    }

    /** By name, since a runtime may lack the module {@code jdk.unsupported}. */
    private static Optional<MethodHandle> fieldWriterOf(Class<?> type) {
        try {
            Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
            return Optional.ofNullable(
                    (MethodHandle) factory.getMethod("defaultWriteObjectForSerialization", Class.class)
                            .invoke(factory.getMethod("getReflectionFactory").invoke(null), type));
        } catch (ReflectiveOperationException _) {
            return Optional.empty();
        }
    }

    /** Takes an object's fields, and writes nothing. */
    private static final class Probe extends ObjectOutputStream {
        final Fields fields = new Fields();

        Probe() throws IOException {}

        @Override
        public PutField putFields() {
            return fields;
        }

        @Override
        public void writeFields() {}
    }

    private static final class Fields extends ObjectOutputStream.PutField {
        @Nullable
        Object content;

        /** The serialized form of a wrapper names its collection {@code c}, or its map {@code m}. */
        @Override
        public void put(String name, @Nullable Object value) {
            if (name.equals("c") || name.equals("m")) {
                content = value;
            }
        }

        @Override
        public void put(String name, boolean value) {}

        @Override
        public void put(String name, byte value) {}

        @Override
        public void put(String name, char value) {}

        @Override
        public void put(String name, short value) {}

        @Override
        public void put(String name, int value) {}

        @Override
        public void put(String name, long value) {}

        @Override
        public void put(String name, float value) {}

        @Override
        public void put(String name, double value) {}

        @Override
        @SuppressWarnings("removal") // It is abstract.
        public void write(ObjectOutput out) {}
    }
}
