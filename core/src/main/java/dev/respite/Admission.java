package dev.respite;

import dev.respite.limit.Block;
import dev.respite.limit.Charge;
import dev.respite.limit.Hold;
import dev.respite.platform.Scope;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The answer to "may this call go?". */
sealed interface Admission {
    /**
     * It may, and has paid.
     *
     * @param sentAt epoch milliseconds, or 0 where nothing needed the clock
     * @param probes the holds that this call tests
     */
    record Ticket(long sentAt, List<Hold> probes, List<Charge> charges) implements Admission {
        static final Ticket FREE = new Ticket(0, List.of(), List.of());

        boolean isEmpty() {
            return probes.isEmpty() && charges.isEmpty();
        }
    }

    /**
     * It may not, or it went and the platform refused it.
     *
     * @param awaited the hold or count whose next change may end the block early
     */
    record Denial(Block block, boolean refused, @Nullable Scope awaited) implements Admission {
        static Denial held(Block block) {
            return new Denial(block, false, null);
        }
    }

    /** The store has yet to say. */
    record Pending(CompletableFuture<Admission> answer) implements Admission {}

    /** The ticket or the denial, once the store has answered. */
    default Admission await() {
        return this instanceof Pending pending ? pending.answer.join() : this;
    }

    default CompletableFuture<Admission> toFuture() {
        return this instanceof Pending pending ? pending.answer : CompletableFuture.completedFuture(this);
    }
}
