package dev.respite.platform;

import java.util.function.Predicate;

/** A condition on a reply or its call. {@link Field} makes most of them. */
public final class Signal {
    static final Signal ALWAYS = new Signal(x -> true);

    final Predicate<Exchange> test;

    /**
     * The signal can hold only if the body has one of these {@link JsonPath#clue}s; 0 if it may hold regardless. This
     * lets a reply skip most of a long table with one bit test a rule.
     */
    final long clues;

    Signal(Predicate<Exchange> test) {
        this(test, 0);
    }

    Signal(Predicate<Exchange> test, long clues) {
        this.test = test;
        this.clues = clues;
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
        return this == ALWAYS
                ? other
                : new Signal(x -> test.test(x) && other.test.test(x), clues != 0 ? clues : other.clues);
    }

    public Signal or(Signal other) {
        return new Signal(
                x -> test.test(x) || other.test.test(x), clues == 0 || other.clues == 0 ? 0 : clues | other.clues);
    }

    public Signal negate() {
        return new Signal(x -> !test.test(x));
    }
}
