package dev.respite.platform;

import dev.respite.internal.rules.ReplyField;
import java.time.temporal.ChronoUnit;

/** A header or a JSON field of a reply. Its value makes a {@link Signal} or a {@link Timing}. Text ignores case. */
public final class Field {
    final ReplyField spec;

    Field(ReplyField spec) {
        this.spec = spec;
    }

    public static Field header(String name) {
        return new Field(ReplyField.header(name));
    }

    /** A field by its dotted path. Arrays are searched, so {@code errors.code} is the code of any of the errors. */
    public static Field json(String path) {
        return new Field(ReplyField.json(path));
    }

    public Signal isPresent() {
        return new Signal(spec.isPresent());
    }

    /** The value is one of these words. */
    public Signal is(String... words) {
        return new Signal(spec.is(words));
    }

    /** The value is one of these numbers, however it is written: {@code 0}, {@code 0.0} or {@code "0"}. */
    public Signal is(long... numbers) {
        return new Signal(spec.is(numbers));
    }

    public Signal isAbove(long number) {
        return new Signal(spec.isAbove(number));
    }

    public Signal contains(String words) {
        return new Signal(spec.contains(words));
    }

    /** The value is a wait from now, in this unit. */
    public Timing in(ChronoUnit unit) {
        return new Timing(spec.in(unit));
    }

    /** The value is an instant: a Unix time in seconds or milliseconds, an HTTP date, or ISO 8601. */
    public Timing instant() {
        return new Timing(spec.instant());
    }
}
