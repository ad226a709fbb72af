package dev.respite.internal.state;

import dev.respite.limit.Block;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import java.time.Instant;

/**
 * A block as it is kept. It is live before {@code until}. A stop or a guess then stays, lapsed, until a probe clears it
 * or {@code forgetAt} comes.
 *
 * @param strikes how many guesses in a row have proved too short
 * @param forgetAt equal to {@code until} if no probe is needed
 * @param leasedUntil when the probe that is out loses its turn; in the past if none is out
 * @param learnedAt when it was last extended, which tells whether a {@link Release} knew of it
 */
public record Hold(
        Kind kind, String rule, Basis basis, long until, int strikes, long forgetAt, long leasedUntil, long learnedAt) {
    /** How long a call that has not reported back keeps its place, as a probe or in a count. */
    public static final long LEASE = 30_000;

    public static Hold of(Kind kind, String rule, Basis basis, long until, int strikes, long forgetAt) {
        return new Hold(kind, rule, basis, until, strikes, forgetAt, 0, 0);
    }

    public boolean isLive(long now) {
        return now < until;
    }

    public boolean hasProbeOut(long now) {
        return now < leasedUntil;
    }

    public Hold withProbeOut(long now) {
        return new Hold(kind, rule, basis, until, strikes, Math.max(forgetAt, now + LEASE), now + LEASE, learnedAt);
    }

    public Hold withoutProbe() {
        return new Hold(kind, rule, basis, until, strikes, forgetAt, 0, learnedAt);
    }

    Hold learnedAt(long instant) {
        return new Hold(kind, rule, basis, until, strikes, forgetAt, leasedUntil, instant);
    }

    /** What two holds on one call come to: the later end, and a stop if either live one is. On a tie, this one. */
    public Hold merge(Hold other, long now) {
        Hold longer = other.until > until ? other : this;
        if (!other.isLive(now) || !isLive(now)) {
            return longer;
        }
        Kind strictest = kind == Kind.STOP ? kind : other.kind;
        long forget = strictest == longer.kind
                ? longer.forgetAt
                : longer.until + Math.max(forgetAt - until, other.forgetAt - other.until);
        int most = Math.max(strikes, other.strikes);
        long learned = Math.max(learnedAt, other.learnedAt);
        return new Hold(strictest, longer.rule, longer.basis, longer.until, most, forget, 0, learned);
    }

    public Block toBlock(Key key) {
        Instant end = Instant.ofEpochMilli(until);
        return new Block(kind, end, end, key.scope(), rule, basis);
    }
}
