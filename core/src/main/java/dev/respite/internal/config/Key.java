package dev.respite.internal.config;

import dev.respite.config.InvalidConfigException;
import java.time.DateTimeException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The name of a property, for errors that point at it. */
public record Key(String name) {
    public Key dot(String child) {
        return new Key(name + '.' + child);
    }

    public Key index(int index) {
        return new Key(name + '[' + index + ']');
    }

    /** Runs a step that uses this property's value, and blames the property if the value is turned down. */
    public <T> T check(Supplier<T> step) {
        try {
            return step.get();
        } catch (InvalidConfigException e) {
            throw e;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw invalid(String.valueOf(e.getMessage()));
        }
    }

    public <T> T require(@Nullable T value, String what) {
        if (value == null) {
            throw invalid("It is missing. Give " + what);
        }
        return value;
    }

    public InvalidConfigException invalid(String reason) {
        return new InvalidConfigException("Invalid property '" + name + "': " + reason);
    }
}
