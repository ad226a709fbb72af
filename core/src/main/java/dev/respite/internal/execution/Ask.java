package dev.respite.internal.execution;

import dev.respite.internal.state.Key;
import dev.respite.internal.state.Turn;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a caller wants of the {@link Gate}, beyond the call itself.
 *
 * @param calls how many such calls it asks about
 * @param patience how many milliseconds the caller itself will wait; 0 if it does not
 * @param turn what it has booked, if it waits and has no job whose turn the state would keep
 * @param rank its order among held calls, if it was admitted before and has lost its place; or 0
 * @param waitersAhead how many callers in this process have been waiting longer for a reply in a scope
 * @param tenantWeight its tenant's weight, or 0 if the user's function is to be asked
 */
record Ask(
        Mode mode,
        long calls,
        long patience,
        @Nullable Turn turn,
        long rank,
        ToIntFunction<Key> waitersAhead,
        double tenantWeight) {
    /** What is done if the call fits. */
    enum Mode {
        /** Nothing, and no turn is booked if it does not. */
        PEEK,
        /** It pays. */
        TAKE,
        /** It pays even if it does not fit. */
        FORCE,
        /** Its cost is set aside for its job. */
        RESERVE,
        /** Nothing: the call has just been refused, and only needs a turn. */
        REBOOK
    }

    static Ask of(Mode mode) {
        return new Ask(mode, 1, 0, null, 0, key -> 0, 0);
    }

    Ask peeking(double knownWeight) {
        return new Ask(Mode.PEEK, calls, patience, turn, rank, waitersAhead, knownWeight);
    }

    Ask times(long count) {
        return new Ask(mode, count, patience, turn, rank, waitersAhead, tenantWeight);
    }

    /** For a call that was admitted with this rank, which used up its turn, and must now wait after all. */
    Ask ranked(long earlierRank) {
        return new Ask(mode, calls, patience, null, earlierRank, waitersAhead, tenantWeight);
    }

    boolean waits() {
        return patience > 0;
    }
}
