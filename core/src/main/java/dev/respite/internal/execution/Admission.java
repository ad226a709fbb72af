package dev.respite.internal.execution;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.respite.internal.state.Charge;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.Turn;
import dev.respite.limit.Block;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The answer to "may this call go?". */
sealed interface Admission {
    /**
     * It may, and has paid.
     *
     * @param probes the lapsed holds that this call tests
     * @param charges what it has drawn
     * @param rank its order among held calls, which it gets back if it is refused
     * @param reserved what it has used of its job's reservation, which comes back if it is never sent
     */
    record Ticket(
            long sentAt,
            Map<Key, Hold> probes,
            List<Charge> charges,
            long rank,
            @Nullable SpentReservation reserved) implements Admission {
        /** For a call that draws on nothing. */
        static Ticket free(long now) {
            return new Ticket(now, Map.of(), List.of(), now, null);
        }

        boolean isFree() {
            return probes.isEmpty() && charges.isEmpty();
        }
    }

    /**
     * It may not, or it went and the platform refused it.
     *
     * @param dueAt when a caller that waits should ask again
     * @param awaited the scope whose next reply may let the call go sooner, if calls in flight are what is in the way;
     *     or the name of the queue for the app's pace
     * @param turn what the call now has booked, if anything; a job's turn may be left out, since the state keeps it
     */
    record Denial(
            Block block,
            boolean refused,
            long dueAt,
            @Nullable Key awaited,
            @Nullable Turn turn) implements Admission {
        static Denial held(Block block) {
            return new Denial(block, false, block.until().toEpochMilli(), null, null);
        }

        Denial with(Block changed) {
            return new Denial(changed, refused, dueAt, awaited, turn);
        }

        Denial asRefusal() {
            return new Denial(block, true, dueAt, awaited, turn);
        }
    }

    /** The store has yet to say. */
    record Pending(CompletableFuture<Admission> answer) implements Admission {}

    /** The ticket or the denial, once the store has answered. */
    default Admission await() {
        return this instanceof Pending pending ? Engine.await(pending.answer) : this;
    }

    default CompletableFuture<Admission> toFuture() {
        return this instanceof Pending pending ? pending.answer : completedFuture(this);
    }
}
