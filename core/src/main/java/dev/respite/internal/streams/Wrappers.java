package dev.respite.internal.streams;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Looks inside {@code Collections.unmodifiableList} and its kin without iterating them. Their fields are closed to
 * reflection, but serialization shows a stream each object that it is about to write, and lets it write null instead.
 */
final class Wrappers {
    private static final Pattern CLASSES =
            Pattern.compile("java\\.util\\.Collections\\$(Unmodifiable|Synchronized)\\w+");

    private Wrappers() {}

    static boolean include(Object value) {
        String name = value.getClass().getName();
        return name.startsWith("java.util.Collections$")
                && CLASSES.matcher(name).matches();
    }

    /** What the wrappers are around, or what its {@code writeReplace} puts in its place. Null if that cannot be told. */
    static @Nullable Object innermostOf(Object wrapper) {
        try (Probe probe = new Probe()) {
            probe.writeObject(wrapper);
            return probe.innermost;
        } catch (IOException _) {
            return null;
        }
    }

    private static final class Probe extends ObjectOutputStream {
        @Nullable
        Object innermost;

        Probe() throws IOException {
            super(OutputStream.nullOutputStream());
            enableReplaceObject(true);
        }

        @Override
        protected @Nullable Object replaceObject(Object next) {
            if (include(next)) {
                return next;
            }
            // A wrapper's collection is its first field. A later one may be the object that it locks on.
            if (innermost == null) {
                innermost = next;
            }
            return null;
        }
    }
}
