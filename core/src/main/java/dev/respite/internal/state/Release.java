package dev.respite.internal.state;

import org.jspecify.annotations.Nullable;

/**
 * The trace of a hold that an operator or a probe has ended. Without it, an instance that still has a copy of the hold
 * would bring it back.
 *
 * @param at when it was ended; always after the hold was learned, even if the instances' clocks disagree
 * @param until the end that the hold had
 * @param keepUntil when every copy of the hold is forgotten anyway
 */
public record Release(long at, long until, long keepUntil) {
    static Release of(Hold hold, long now) {
        return new Release(Math.max(now, hold.learnedAt()), hold.until(), hold.forgetAt());
    }

    /** A hold that is newer or longer is one that the release did not know of. */
    boolean ends(Hold hold) {
        return hold.learnedAt() <= at && hold.until() <= until;
    }

    Release join(@Nullable Release other) {
        return other == null
                ? this
                : new Release(
                        Math.max(at, other.at), Math.max(until, other.until), Math.max(keepUntil, other.keepUntil));
    }
}
