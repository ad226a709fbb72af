package dev.respite.platform;

import dev.respite.internal.rules.Condition;

/** A condition on a reply or its call. {@link Field} makes most of them. */
public final class Signal {
    final Condition spec;

    Signal(Condition spec) {
        this.spec = spec;
    }

    /**
     * The call fits one of these patterns, such as {@code POST /2/tweets} or {@code /repos/**}. The method is optional,
     * {@code *} or {@code :name} stands for one segment, and a final {@code **} for any number.
     */
    public static Signal route(String... patterns) {
        return new Signal(Condition.route(patterns));
    }

    public Signal and(Signal other) {
        return new Signal(spec.and(other.spec));
    }

    public Signal or(Signal other) {
        return new Signal(spec.or(other.spec));
    }

    public Signal negate() {
        return new Signal(spec.negate());
    }
}
