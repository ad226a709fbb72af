package dev.respite.internal.rules;

import dev.respite.internal.parse.Times;
import dev.respite.platform.Kind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a platform's rules make of one reply. */
public final class Verdict {
    /** A success, or a failure that waiting does not fix. */
    public static final Verdict NONE = new Verdict(false, List.of(), null, List.of());

    private final boolean refused;
    private final List<Limit> limits;
    private final @Nullable Exchange exchange;
    private final List<Exchange> items;

    Verdict(boolean refused, List<Limit> limits, @Nullable Exchange exchange, List<Exchange> items) {
        this.refused = refused;
        this.limits = limits;
        this.exchange = exchange;
        this.items = items;
    }

    /** This verdict with its limits alone, so that no budget takes a reading from the reply. */
    Verdict withoutReadings() {
        return new Verdict(refused, limits, null, List.of());
    }

    /** Whether the platform turned the call away, so that it is safe to send again. */
    public boolean refused() {
        return refused;
    }

    /** The limits that start a block. If the call was refused, the first is the reason. */
    public List<Limit> limits() {
        return limits;
    }

    /** Whether the reply is one whose body broke off while the rules read it, and so may be a refusal that does not show. */
    public boolean isInconclusive() {
        return exchange != null && (exchange.status() >= 400 ? exchange.isCutShort() : exchange.isBroken());
    }

    /** Limits that start no block, but show a probe that its block is not over. */
    public List<Limit> renewals() {
        Exchange x = exchange;
        return x == null
                ? List.of()
                : x.platform().rules.stream()
                        .filter(rule -> rule.has(RuleSpec.Trait.ONLY_RENEWS) && rule.condition.holds(x))
                        .map(rule -> Limit.of(rule, rule.bucket.scope(x), Times.NONE, x))
                        .toList();
    }

    /** The limit that decides for this call: of those that hold it, a stop before a wait, and then the longest. */
    public Optional<Limit> governing() {
        Limit best = null;
        for (Limit limit : limits) {
            best = best == null || outranks(limit, best) ? limit : best;
        }
        return Optional.ofNullable(best);
    }

    private static boolean outranks(Limit one, Limit other) {
        if (one.holdsCall() != other.holdsCall()) {
            return one.holdsCall();
        }
        return one.kind() != other.kind()
                ? one.kind() == Kind.STOP
                : one.until().isAfter(other.until());
    }

    /** What the reply says is left of one of the call's budgets. */
    public @Nullable Reading reading(Claim claim) {
        if (exchange == null || !claim.terms().isReported()) {
            return null;
        }
        Reading least = null;
        for (int i = 0; i < items.size(); i++) {
            least = items.get(i).route().drawsOn(claim) ? lower(least, claim, items.get(i)) : least;
        }
        // A batch's own headers do not say which ad account they measure, so they speak only for what all its items
        // share.
        least = exchange.route().isSharedByAllItems(claim) ? lower(least, claim, exchange) : least;
        // A cached reply describes a window of the past.
        return least == null || exchange.isCached() ? null : least;
    }

    /** The reading that leaves the least, of one that is known and those in a reply. */
    private static @Nullable Reading lower(@Nullable Reading known, Claim claim, Exchange source) {
        Reading least = known;
        List<Reading> readings = claim.spec().readings(source);
        for (int i = 0; i < readings.size(); i++) {
            Reading reading = readings.get(i);
            if (reading.slot() == claim.slot() && (least == null || reading.remaining() < least.remaining())) {
                least = reading;
            }
        }
        return least;
    }

    /** How much of what was taken for the call the platform really counted. */
    public int counted(Claim claim, int taken) {
        if (exchange == null) {
            return taken;
        }
        // An error that does not speak of a reported window did not reach it, unless the table knows better.
        boolean passedBy = claim.terms().type() == Terms.Type.REPORTED
                && claim.spec().countsEveryCall()
                && (refused || exchange.status() >= 400)
                && reading(claim) == null;
        return !passedBy && !exchange.isCached() && claim.spec().counts(exchange) ? taken : 0;
    }

    /** Whether the reply came from a cache, and so never reached the platform's limiter. */
    public boolean isCached() {
        return exchange != null && exchange.isCached();
    }

    @Override
    public String toString() {
        return (refused ? "refused " : "not refused ") + limits;
    }
}
