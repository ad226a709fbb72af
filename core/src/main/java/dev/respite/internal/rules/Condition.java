package dev.respite.internal.rules;

import java.util.List;
import java.util.function.Predicate;

/** A test of a reply or its call. {@link ReplyField} makes most of them. */
public final class Condition {
    static final Condition ALWAYS = new Condition(x -> true);

    /** A body is searched only for the JSON fields that some condition or time lists here. */
    final List<ReplyField> fields;

    private final Predicate<Exchange> test;

    /** A test, with the JSON fields that it reads. */
    public Condition(Predicate<Exchange> test, ReplyField... fields) {
        this(test, List.of(fields));
    }

    private Condition(Predicate<Exchange> test, List<ReplyField> fields) {
        this.test = test;
        this.fields = fields;
    }

    /** The call fits one of these {@linkplain RoutePattern patterns}. */
    public static Condition route(String... patterns) {
        Predicate<Address> fits = RoutePattern.anyOf(patterns);
        return new Condition(x -> fits.test(x.address()));
    }

    /** The call is in a bucket of this kind. */
    public static Condition in(BucketSpec bucket) {
        return new Condition(x -> x.route().nameOf(bucket) != null);
    }

    /** A test of the first bytes of a body that is not JSON. */
    public static Condition text(int bytes, Predicate<String> test) {
        return new Condition(x -> test.test(x.startOfBody(bytes)));
    }

    public boolean holds(Exchange x) {
        return test.test(x);
    }

    public Condition and(Condition other) {
        return this == ALWAYS ? other : new Condition(test.and(other.test), ReplyField.both(fields, other.fields));
    }

    public Condition or(Condition other) {
        return new Condition(test.or(other.test), ReplyField.both(fields, other.fields));
    }

    public Condition negate() {
        return new Condition(test.negate(), fields);
    }
}
