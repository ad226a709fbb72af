package dev.respite;

import dev.respite.Admission.Denial;
import dev.respite.Admission.Ticket;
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
        while (true) {
            Admission admission = execution.admit().await();
            Denial denial;
            if (admission instanceof Ticket ticket) {
                Nest nest = execution.open(ticket);
                T result;
                try {
                    result = nest.run(send);
                } catch (Throwable failure) {
                    denial = execution.close(nest, failure, true);
                    if (denial == null) {
                        throw failure;
                    }
                    if (sitOut(execution.pause(denial, true))) {
                        continue;
                    }
                    return Either.left(denial.block());
                }
                denial = execution.close(nest, result, false);
                if (denial == null) {
                    return Either.right(result);
                }
            } else {
                denial = (Denial) admission;
            }
            if (!sitOut(execution.pause(denial, admission instanceof Ticket))) {
                return Either.left(denial.block());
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
