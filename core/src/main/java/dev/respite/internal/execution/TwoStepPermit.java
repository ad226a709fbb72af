package dev.respite.internal.execution;

import dev.respite.BlockedException;
import dev.respite.Permit;
import dev.respite.internal.execution.Admission.Denial;
import dev.respite.internal.execution.Admission.Ticket;
import dev.respite.limit.Block;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Drives an {@link Execution} for a caller that sends between two calls of ours, instead of inside a lambda. */
final class TwoStepPermit implements Permit {
    private final Execution execution;
    private @Nullable LambdaScope open;
    private @Nullable Denial refusal;

    TwoStepPermit(Execution execution) {
        this.execution = execution;
        acquire(null);
    }

    private void acquire(@Nullable Denial refused) {
        Admission admission = BlockingDriver.acquire(execution, refused);
        if (!(admission instanceof Ticket ticket)) {
            throw new BlockedException(((Denial) admission).block());
        }
        open = execution.open(ticket);
    }

    @Override
    public synchronized Optional<Block> record(@Nullable Object outcome) {
        LambdaScope scope = open;
        if (scope == null) {
            throw new IllegalStateException("This permit has already been recorded or cancelled");
        }
        open = null;
        Admission denial = execution.close(scope, outcome, outcome instanceof Throwable);
        refusal = denial == null ? null : (Denial) denial.await();
        return Optional.ofNullable(refusal).map(Denial::block);
    }

    @Override
    public void renew() {
        Denial refused;
        synchronized (this) {
            refused = refusal;
            refusal = null;
        }
        if (refused == null) {
            throw new IllegalStateException("Only a permit whose call was refused can be renewed");
        }
        acquire(refused);
    }

    @Override
    public synchronized void cancel() {
        if (open != null) {
            execution.abandon(open);
            open = null;
        }
    }
}
