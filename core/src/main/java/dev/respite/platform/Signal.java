package dev.respite.platform;

import java.util.List;
import java.util.function.Predicate;

/** A condition on a reply or its call. {@link Field} makes most of them. */
public final class Signal {
    static final Signal ALWAYS = new Signal(x -> true);

    private final Predicate<Exchange> test;

    /** It can hold only if the body has one of these {@link Clues}. */
    final long clues;

    /** Only the JSON fields that some signal or timing names here are taken from a body. */
    final List<Field> fields;

    Signal(Predicate<Exchange> test, Field... fields) {
        this(test, Clues.UNKNOWN, List.of(fields));
    }

    Signal(Predicate<Exchange> test, long clues, List<Field> fields) {
        this.test = test;
        this.clues = clues;
        this.fields = fields;
    }

    /**
     * The call fits one of these patterns, such as {@code POST /2/tweets} or {@code /repos/**}. The method is optional,
     * {@code *} or {@code :name} stands for one segment, and a final {@code **} for any number.
     */
    public static Signal route(String... patterns) {
        Predicate<Address> fits = RoutePattern.anyOf(patterns);
        return new Signal(x -> fits.test(x.route().address));
    }

    boolean holds(Exchange x) {
        return this == ALWAYS || test.test(x);
    }

    public Signal and(Signal other) {
        long either = clues != Clues.UNKNOWN ? clues : other.clues;
        return this == ALWAYS ? other : new Signal(test.and(other.test), either, Field.both(fields, other.fields));
    }

    public Signal or(Signal other) {
        long all = clues == Clues.UNKNOWN || other.clues == Clues.UNKNOWN ? Clues.UNKNOWN : clues | other.clues;
        return new Signal(test.or(other.test), all, Field.both(fields, other.fields));
    }

    public Signal negate() {
        return new Signal(test.negate(), Clues.UNKNOWN, fields);
    }
}
