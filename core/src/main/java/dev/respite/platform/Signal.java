package dev.respite.platform;

import java.util.function.Predicate;

/** A condition on a reply or its call. {@link Field} makes most of them. */
public final class Signal {
    static final Signal ALWAYS = new Signal(x -> true);

    final Predicate<Exchange> test;

    Signal(Predicate<Exchange> test) {
        this.test = test;
    }

    /**
     * The call fits one of these patterns, such as {@code POST /2/tweets} or {@code /repos/**}. The method is optional,
     * {@code *} or {@code :name} stands for one segment, and a final {@code **} for any number.
     */
    public static Signal route(String... patterns) {
        Predicate<Address> fits = RoutePattern.anyOf(patterns);
        return new Signal(x -> fits.test(x.route().address));
    }

    public Signal and(Signal other) {
        return this == ALWAYS ? other : new Signal(x -> test.test(x) && other.test.test(x));
    }

    public Signal or(Signal other) {
        return new Signal(x -> test.test(x) || other.test.test(x));
    }

    public Signal negate() {
        return new Signal(x -> !test.test(x));
    }
}
