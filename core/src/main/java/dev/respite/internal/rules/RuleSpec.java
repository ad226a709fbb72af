package dev.respite.internal.rules;

import dev.respite.platform.Kind;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of a platform's table: a condition, and the kind, scope and time of the block that it starts. Immutable.
 *
 * <p>Until told otherwise, a rule looks at the statuses 400 to 499, takes the call as refused, blocks the route for
 * the account, and guesses the time. {@code Retry-After} outranks a rule's own time, except to shorten a stop.
 */
public final class RuleSpec implements Cloneable {
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;

    /** What a limit means beyond its kind. */
    public enum Trait {
        /** The time is a floor that {@code Retry-After} cannot lower. */
        CAP,
        /** The limit is on something that the call does not name. */
        BLOCKS_NOTHING,
        /** It may be a passing throttle, so a guard spends one probe before it believes the time. */
        PROBE_FIRST,
        /** It starts no block, but renews one if a probe meets it. */
        ONLY_RENEWS,
        /** The server's {@code Retry-After} is known to be wrong. */
        OWN_TIME,
        /** {@code Retry-After} may lengthen the rule's own time, but not shorten it. */
        AT_LEAST_OWN_TIME,
        /** It says "too fast" and nothing of the limit behind it, even where it gives a time. */
        UNEXPLAINED,
        /** It is no limit, whatever later rules would say. */
        LOOK_ALIKE
    }

    final String id;
    Kind kind;
    IntPredicate status = code -> code >= 400 && code < 500;
    Condition condition = Condition.ALWAYS;
    Condition refusal = Condition.ALWAYS;
    BucketSpec bucket = BucketSpec.ROUTE;

    @Nullable
    EndTime timing;

    /** In milliseconds; 0 for the Retry's own interval. */
    long firstGuess;

    long ceiling;

    /** The scope to try if five of {@link #members} meet this rule at once. */
    @Nullable
    BucketSpec wider;

    @Nullable
    BucketSpec members;

    /** The window that this rule watches. Such a rule also speaks after another has matched, and on a success. */
    @Nullable
    BudgetSpec window;

    /** Finds limits that a reply reports in passing, on any status. */
    @Nullable
    Function<Exchange, List<Found>> finder;

    private boolean guessChosen;
    private EnumSet<Trait> traits = EnumSet.noneOf(Trait.class);

    /** A limit that a reply reports in passing. */
    public record Found(String bucket, long until) {}

    private RuleSpec(String id, Kind kind) {
        this.id = Names.check("rule id", id);
        this.kind = kind;
        this.firstGuess = kind == Kind.STOP ? 5 * MINUTE : 0;
        this.ceiling = kind == Kind.STOP ? HOUR : 15 * MINUTE;
    }

    /** A throttle. Without a time, a wait guesses from the Retry's interval to 15 min, and a stop from 5 min to 1 h. */
    public static RuleSpec of(String id, Kind kind) {
        return new RuleSpec(id, kind);
    }

    /** A daily, monthly or spending ceiling: a stop that guesses from 1 h to 6 h. */
    public static RuleSpec cap(String id) {
        return of(id, Kind.STOP).guessing(HOUR, 6 * HOUR, false).with(Trait.CAP);
    }

    /** A reply that looks like a limit but that waiting does not clear. It starts nothing. */
    public static RuleSpec lookAlike(String id) {
        return of(id, Kind.WAIT).with(Trait.LOOK_ALIKE);
    }

    /** A reported window with nothing left. It blocks until the reset on any status, and is a refusal on a 429. */
    public static RuleSpec spent(String id, Kind kind, BudgetSpec window) {
        RuleSpec rule = (kind == Kind.STOP ? cap(id) : of(id, kind)).blocks(window.bucket());
        rule.window = window;
        rule.status = code -> code < 300 || code >= 400;
        rule.refusal = new Condition(x -> x.status() == 429);
        return rule;
    }

    /** This rule for these statuses only. With a 2xx among them, the bodies of successes may be read. */
    public RuleSpec status(int... statuses) {
        int[] sorted = Arrays.stream(statuses).sorted().toArray();
        if (sorted.length == 0 || sorted[0] < 200 || sorted[sorted.length - 1] > 999) {
            throw new IllegalArgumentException(
                    "Rule '" + id + "' needs statuses from 200 to 999, not " + Arrays.toString(statuses));
        }
        return change(rule -> rule.status = code -> Arrays.binarySearch(sorted, code) >= 0);
    }

    /** This rule with one more condition. */
    public RuleSpec when(Condition condition) {
        return change(rule -> rule.condition = this.condition.and(condition));
    }

    /** This rule as another kind, with the same guesses. */
    public RuleSpec kind(Kind kind) {
        return change(rule -> rule.kind = kind);
    }

    public RuleSpec blocks(BucketSpec bucket) {
        return change(rule -> rule.bucket = bucket);
    }

    /** This rule with a time. The guess remains for replies in which that time is not usable. */
    public RuleSpec until(EndTime timing) {
        RuleSpec timed = change(rule -> rule.timing = timing);
        return timing.endsInCalendar() && !guessChosen ? timed.guessing(MINUTE, 15 * MINUTE, false) : timed;
    }

    /** This rule with another first guess, and a ceiling for its doubling. */
    public RuleSpec guessing(Duration first, Duration ceiling) {
        long from = EndTime.millis("The first guess of rule '" + id + "'", first);
        long to = EndTime.millis("The ceiling of rule '" + id + "'", ceiling);
        if (to < from) {
            throw new IllegalArgumentException("The ceiling of rule '" + id + "' is below its first guess");
        }
        return guessing(from, to, true);
    }

    private RuleSpec guessing(long from, long to, boolean chosen) {
        return change(rule -> {
            rule.guessChosen = chosen;
            rule.firstGuess = from;
            rule.ceiling = to;
        });
    }

    /** This rule for a call that may have taken effect: later calls are blocked, but this one is never resent. */
    public RuleSpec notARefusal() {
        return refusedIf(Condition.ALWAYS.negate());
    }

    public String id() {
        return id;
    }

    public RuleSpec guessing(Duration first) {
        return guessing(first, Duration.ofMillis(Math.max(ceiling, first.toMillis())));
    }

    /** A 5xx is left out, since it does not prove that a write failed. */
    public RuleSpec alsoInSuccess() {
        return change(rule -> rule.status = code -> code / 100 == 2 || code / 100 == 4);
    }

    public RuleSpec anyStatus() {
        return change(rule -> rule.status = code -> true);
    }

    public RuleSpec refusedIf(Condition refusal) {
        return change(rule -> rule.refusal = refusal);
    }

    /** The reply does not say whether the account or the app is limited. */
    public RuleSpec ownerUnclear() {
        return change(rule -> rule.wider = bucket.appWide());
    }

    /** The reply does not say whether this one of the account's buckets is limited, or the whole account. */
    public RuleSpec mayBeWholeAccount(BucketSpec members) {
        return mayBeAllOf(BucketSpec.EVERYTHING, members);
    }

    /** The reply does not say whether one member is limited, such as a chat, or the bucket around all members. */
    public RuleSpec mayBeAllOf(BucketSpec wider, BucketSpec members) {
        return change(rule -> {
            rule.wider = wider;
            rule.members = members;
        });
    }

    public RuleSpec finding(Function<Exchange, List<Found>> finder) {
        return change(rule -> rule.finder = finder).anyStatus().notARefusal();
    }

    public RuleSpec with(Trait trait) {
        EnumSet<Trait> more = EnumSet.of(trait);
        more.addAll(traits);
        return change(rule -> rule.traits = more);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    boolean readsSuccesses() {
        return window == null && IntStream.range(200, 300).anyMatch(status);
    }

    List<ReplyField> fields() {
        return Stream.of(
                        condition.fields,
                        refusal.fields,
                        timing == null ? List.<ReplyField>of() : timing.fields,
                        window == null ? List.<ReplyField>of() : window.fields())
                .flatMap(List::stream)
                .toList();
    }

    void requireSound() {
        if (readsSuccesses() && condition == Condition.ALWAYS && finder == null && !has(Trait.LOOK_ALIKE)) {
            throw new IllegalArgumentException(
                    "Rule '" + id + "' would take every success for a limit. Give it a condition");
        }
    }

    /** Whether it adds to what the first matching rule says, instead of competing with it. */
    boolean isAdditional() {
        return window != null || finder != null;
    }

    private RuleSpec change(Consumer<RuleSpec> edit) {
        try {
            RuleSpec copy = (RuleSpec) super.clone();
            edit.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public String toString() {
        return id;
    }
}
