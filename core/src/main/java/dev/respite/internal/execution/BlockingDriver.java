package dev.respite.internal.execution;

import dev.respite.Guard;
import dev.respite.internal.execution.Admission.Denial;
import dev.respite.internal.execution.Admission.Ticket;
import dev.respite.limit.Block;
import io.vavr.control.Either;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Drives an {@link Execution} on the caller's thread. */
final class BlockingDriver {
    private BlockingDriver() {}

    static <T extends @Nullable Object, E extends Exception> Either<Block, T> run(
            Execution execution, Guard.Send<T, E> send) throws E {
        Admission admission = acquire(execution, null);
        while (admission instanceof Ticket ticket) {
            LambdaScope scope = execution.open(ticket);
            T result;
            try {
                result = scope.run(send);
            } catch (Throwable failure) {
                Admission denial = execution.close(scope, failure, true);
                if (denial == null) {
                    throw failure;
                }
                admission = acquire(execution, (Denial) denial.await());
                continue;
            }
            Admission denial = execution.close(scope, result, false);
            if (denial == null) {
                return Either.right(result);
            }
            admission = acquire(execution, (Denial) denial.await());
        }
        return Either.left(((Denial) admission).block());
    }

    /**
     * Waits for a ticket for as long as the execution may.
     *
     * @param fromLambda what the last send ended in, if there was one
     * @return the ticket, or the denial at which the caller gives up
     */
    static Admission acquire(Execution execution, @Nullable Denial fromLambda) {
        Admission admission = fromLambda == null ? execution.admit().await() : fromLambda;
        try {
            while (admission instanceof Denial denial && sitOut(execution.pause(denial, denial.equals(fromLambda)))) {
                admission = execution.admit().await();
            }
            return admission;
        } finally {
            if (!(admission instanceof Ticket)) {
                execution.end();
            }
        }
    }

    /** Returns whether to try again. An interrupted caller gets the block, so its call is not lost. */
    private static boolean sitOut(@Nullable CompletableFuture<?> pause) {
        if (pause == null) {
            return false;
        }
        try {
            pause.get();
            return !Thread.currentThread().isInterrupted();
        } catch (InterruptedException e) {
            pause.cancel(false);
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException e) {
            throw new IllegalStateException("A pause has no way to fail", e);
        }
    }
}
