package dev.respite.queues;

import dev.respite.Guard;
import dev.respite.Steps;
import dev.respite.internal.Causes;
import dev.respite.limit.Block;
import java.time.Instant;
import java.util.Optional;

/**
 * How a run ends when a block stops it.
 *
 * @param turn when to run the job again
 * @param mark what to store with the job, so that a {@link Release} can find it
 */
record Deferral(Instant turn, String mark) {
    /** Runs a job once, and closes its steps. Returns nothing if the job is done. */
    static Optional<Deferral> ofRun(Guard guard, Work work, String payload, Steps steps) throws Exception {
        Instant started = Instant.now();
        try (steps) {
            work.run(payload, steps);
            return Optional.empty();
        } catch (Exception failure) {
            Block block = Causes.blockIn(failure);
            if (block == null) {
                throw failure;
            }
            return Optional.of(new Deferral(block.retryAt(), Release.mark(guard, block.scope(), started)));
        }
    }
}
