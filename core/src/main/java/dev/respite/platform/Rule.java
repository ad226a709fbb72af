package dev.respite.platform;

import dev.respite.internal.rules.RuleSpec;
import java.time.Duration;

/**
 * One row of a platform's table: a signal, and the kind, scope and time of the block that it starts. Immutable.
 *
 * <p>Until told otherwise, a rule looks at the statuses 400 to 499, takes the call as refused, blocks the route for
 * the account, and guesses the time. {@code Retry-After} outranks a rule's own time, except to shorten a stop.
 */
public final class Rule {
    final RuleSpec spec;

    Rule(RuleSpec spec) {
        this.spec = spec;
    }

    /** A throttle. Without a time, a wait guesses from the Retry's interval to 15 min, and a stop from 5 min to 1 h. */
    public static Rule of(String id, Kind kind) {
        return new Rule(RuleSpec.of(id, kind));
    }

    /** A daily, monthly or spending ceiling: a stop that guesses from 1 h to 6 h. */
    public static Rule cap(String id) {
        return new Rule(RuleSpec.cap(id));
    }

    /** A reply that looks like a limit but that waiting does not clear. It starts nothing. */
    public static Rule lookAlike(String id) {
        return new Rule(RuleSpec.lookAlike(id));
    }

    /** This rule for these statuses only. With a 2xx among them, the bodies of successes may be read. */
    public Rule status(int... statuses) {
        return new Rule(spec.status(statuses));
    }

    /** This rule with one more condition. */
    public Rule when(Signal condition) {
        return new Rule(spec.when(condition.spec));
    }

    /** This rule as another kind, with the same guesses. */
    public Rule kind(Kind kind) {
        return new Rule(spec.kind(kind));
    }

    public Rule blocks(Bucket bucket) {
        return new Rule(spec.blocks(bucket.spec));
    }

    /** This rule with a time. The guess remains for replies in which that time is not usable. */
    public Rule until(Timing timing) {
        return new Rule(spec.until(timing.spec));
    }

    /** This rule with another first guess, and a ceiling for its doubling. */
    public Rule guessing(Duration first, Duration ceiling) {
        return new Rule(spec.guessing(first, ceiling));
    }

    /** This rule for a call that may have taken effect: later calls are blocked, but this one is never resent. */
    public Rule notARefusal() {
        return new Rule(spec.notARefusal());
    }

    public String id() {
        return spec.id();
    }

    @Override
    public String toString() {
        return spec.toString();
    }
}
