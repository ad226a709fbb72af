package dev.respite.limit;

import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;

/**
 * A block as a store keeps it. It is live before {@code until}. A stop or a guess then stays, lapsed, until a probe
 * clears it or {@code forgetAt} comes. Times are epoch milliseconds.
 *
 * @param strikes how many guesses in a row have proved too short
 * @param forgetAt equal to {@code until} if no probe is needed
 * @param leasedUntil when the probe that is out loses its turn; 0 if none is out
 */
public record Hold(
        Scope scope, Kind kind, String rule, Basis basis, long until, int strikes, long forgetAt, long leasedUntil) {
    /** How long a probe keeps its turn, in milliseconds. */
    public static final long LEASE = 30_000;

    public boolean isLive(long now) {
        return now < until;
    }

    public boolean needsProbe() {
        return forgetAt > until;
    }

    /** This hold with a probe out. */
    public Hold leased(long now) {
        return new Hold(scope, kind, rule, basis, until, strikes, Math.max(forgetAt, now + LEASE), now + LEASE);
    }

    /** This hold with no probe out. */
    public Hold unleased() {
        return new Hold(scope, kind, rule, basis, until, strikes, forgetAt, 0);
    }

    /** What two holds on one call come to: the later end, and a stop if either live one is. */
    public Hold merge(Hold other, long now) {
        if (!other.isLive(now) || !isLive(now)) {
            return other.until > until ? other : this;
        }
        Hold longer = other.until > until ? other : this;
        Kind strictest = kind == Kind.STOP ? kind : other.kind;
        long forget = strictest == longer.kind
                ? longer.forgetAt
                : longer.until + Math.max(forgetAt - until, other.forgetAt - other.until);
        int most = Math.max(strikes, other.strikes);
        return new Hold(longer.scope, strictest, longer.rule, longer.basis, longer.until, most, forget, 0);
    }

    public Block toBlock(long now) {
        return Block.of(kind, until, scope, rule, basis, now);
    }
}
