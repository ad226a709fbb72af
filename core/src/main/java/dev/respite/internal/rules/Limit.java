package dev.respite.internal.rules;

import dev.respite.internal.parse.Times;
import dev.respite.internal.rules.RuleSpec.Trait;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.time.Instant;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** One limit that a reply shows. Its end may be a guess, which depends on what the caller has met before. */
public final class Limit {
    /** The wait before each retry, by its number from 1, where the user has configured none: 1 s, doubling. */
    public static final IntToLongFunction DEFAULT_INTERVAL = attempt -> 1000L << Math.min(attempt - 1, 20);

    private static final long EARLY_PROBE = 60_000;
    private static final long DAY = 86_400_000;

    private final RuleSpec rule;
    private final Scope scope;
    private final long now;
    private final long stated;
    private final Basis basis;
    private final boolean holdsCall;
    private final boolean blocksScope;
    private final @Nullable Scope wider;
    private final String member;
    private final boolean unexplainedRate;

    private Limit(RuleSpec rule, Scope scope, long stated, Basis basis, Exchange x) {
        this.rule = rule;
        this.scope = scope;
        this.now = x.now();
        this.stated = stated;
        this.basis = basis;
        this.holdsCall = x.route().buckets().contains(scope.bucket());
        String bucket = rule.members == null ? x.call().account() : x.route().nameOf(rule.members);
        this.wider = rule.wider == null || bucket == null || scope.isAppWide() ? null : rule.wider.scope(x);
        this.unexplainedRate = rule.kind == Kind.WAIT
                && rule.timing == null
                && rule.firstGuess == 0
                && !rule.isAdditional()
                && (stated == Times.NONE || rule.has(Trait.UNEXPLAINED));
        this.member = bucket == null ? "" : bucket;
        this.blocksScope =
                !rule.has(Trait.BLOCKS_NOTHING) && !(rule.bucket.onlyIfNamed && rule.bucket.nameFor(x) == null);
    }

    private Limit(Limit limit, long until, Basis basis) {
        this.rule = limit.rule;
        this.scope = limit.scope;
        this.now = limit.now;
        this.stated = until;
        this.basis = basis;
        this.holdsCall = limit.holdsCall;
        this.wider = limit.wider;
        this.member = limit.member;
        this.unexplainedRate = limit.unexplainedRate;
        this.blocksScope = limit.blocksScope;
    }

    /** Weighs the rule's own time, if it found one, against {@code Retry-After}. */
    static Limit of(RuleSpec rule, Scope scope, long own, Exchange x) {
        long retryAfter = x.retryAfter();
        long floor = 0;
        if (rule.kind == Kind.STOP || rule.has(Trait.AT_LEAST_OWN_TIME)) {
            floor = own == Times.NONE && rule.has(Trait.CAP) ? x.now() + rule.firstGuess : own;
        }
        if (retryAfter > floor) {
            return new Limit(rule, scope, retryAfter, Basis.STATED, x);
        }
        Basis basis = own == Times.NONE
                ? Basis.GUESS
                : rule.timing != null && rule.timing.origin(x) == EndTime.Origin.CALENDAR
                        ? Basis.CALENDAR
                        : Basis.STATED;
        return new Limit(rule, scope, own, basis, x);
    }

    /** The id of the rule that found it. */
    public String rule() {
        return rule.id;
    }

    public Kind kind() {
        return rule.kind;
    }

    public Scope scope() {
        return scope;
    }

    public Basis basis() {
        return basis;
    }

    /** Its end for a caller that meets it for the first time. */
    public Instant until() {
        return Instant.ofEpochMilli(until(0, DEFAULT_INTERVAL));
    }

    /**
     * Its end in epoch milliseconds.
     *
     * @param strikes how many guesses in a row have proved too short
     * @param interval the Retry's own wait in milliseconds, by attempt from 1
     */
    public long until(int strikes, IntToLongFunction interval) {
        if (stated != Times.NONE) {
            return stated;
        }
        if (rule.firstGuess > 0) {
            long guess = doubled(rule.firstGuess, strikes);
            return now + (rule.has(Trait.CAP) ? Math.min(guess, restOfDay(strikes)) : guess);
        }
        long first = interval.applyAsLong(1);
        long wait = doubled(first > 0 ? first : DEFAULT_INTERVAL.applyAsLong(1), strikes);
        return now + Math.max(wait, Math.min(interval.applyAsLong(strikes + 1), rule.ceiling));
    }

    /** Most caps roll over 24 hours, so one probe is due when the guesses add up to exactly that. */
    private long restOfDay(int strikes) {
        long left = DAY;
        for (int i = 0; i < strikes && left > 0; i++) {
            left -= doubled(rule.firstGuess, i);
        }
        return left > 0 ? left : Long.MAX_VALUE;
    }

    private long doubled(long first, int times) {
        return Math.min(Math.min(first, rule.ceiling) << Math.min(times, 24), rule.ceiling);
    }

    /** The limit as a caller with a memory should first take it: a doubtful long wait becomes a probe in a minute. */
    public Limit atFirstSight() {
        boolean doubtful = rule.has(Trait.PROBE_FIRST) && basis == Basis.CALENDAR && stated > now + EARLY_PROBE;
        return doubtful ? new Limit(this, now + EARLY_PROBE, Basis.GUESS) : this;
    }

    /** Whether it is a daily limit whose end was only guessed, since a refusal so soon after midnight may be stale. */
    public boolean mayBeStale() {
        return basis == Basis.GUESS
                && rule.timing != null
                && rule.timing.endsInCalendar()
                && !rule.has(Trait.PROBE_FIRST);
    }

    /** This limit for a caller that knows it to be today's. */
    public Limit untilMidnight(long midnight) {
        return new Limit(this, midnight, Basis.CALENDAR);
    }

    /** The longest that a guess grows, in milliseconds. */
    public long ceilingMillis() {
        return rule.ceiling;
    }

    /** False for a limit on something that the call does not name: it delays that call and no other. */
    public boolean blocksScope() {
        return blocksScope;
    }

    /** Whether it only reports that a window or a usage is spent, and says nothing of the call that met it. */
    public boolean isInPassing() {
        return rule.isAdditional();
    }

    /** Whether it says "too fast" and at most how long to pause, and its rule knows of no window behind it. */
    public boolean isUnexplainedRate() {
        return unexplainedRate;
    }

    /** Whether its scope includes the call that met it. */
    public boolean holdsCall() {
        return holdsCall;
    }

    /** The scope that may be the one really limited, where the reply leaves that unclear. */
    public @Nullable Scope wider() {
        return wider;
    }

    /** Who met it within {@link #wider()}: the account, or one of the account's objects. */
    public String member() {
        return member;
    }

    @Override
    public String toString() {
        return rule() + ": " + kind() + " for " + scope + " until " + until();
    }
}
