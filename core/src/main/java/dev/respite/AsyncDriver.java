package dev.respite;

import static java.util.Objects.requireNonNull;

import dev.respite.Admission.Denial;
import dev.respite.Admission.Pending;
import dev.respite.Admission.Ticket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Drives an {@link Execution} by callbacks, holding no thread while it waits. Resilience4j's own loop will not do: it
 * goes on after a cancel, and hangs if the supplier throws on a later attempt.
 */
final class AsyncDriver<T extends @Nullable Object> {
    private final Execution execution;
    private final Supplier<? extends CompletionStage<T>> send;
    private final Executor executor;
    private final Consumer<T> discard;
    private final CompletableFuture<T> result = new CompletableFuture<>();

    /** The pause or the request that a cancel must end. */
    private volatile @Nullable Future<?> current;

    private AsyncDriver(
            Execution execution, Supplier<? extends CompletionStage<T>> send, Executor executor, Consumer<T> discard) {
        this.executor = executor;
        this.execution = execution;
        this.send = send;
        this.discard = discard;
    }

    static <T extends @Nullable Object> CompletableFuture<T> run(
            Execution execution, Supplier<? extends CompletionStage<T>> send, Executor executor, Consumer<T> discard) {
        AsyncDriver<T> driver = new AsyncDriver<>(execution, send, executor, discard);
        var unused = driver.result.whenComplete((value, failure) -> driver.stopIfAbandoned());
        driver.safely(driver::admit);
        return driver.result;
    }

    private void admit() {
        if (result.isDone()) {
            return;
        }
        Admission admission = execution.admit();
        if (admission instanceof Pending pending && !pending.answer().isDone()) {
            // The executor of a caller who has given up may never run again, so a late ticket is returned from here.
            var unused = pending.answer().thenAccept(answer -> {
                AtomicBoolean handled = new AtomicBoolean();
                Runnable once = () -> {
                    if (handled.compareAndSet(false, true)) {
                        proceed(answer);
                    }
                };
                var ignored = result.whenComplete((value, failure) -> safely(once));
                later(once);
            });
        } else {
            proceed(admission.await());
        }
    }

    private void proceed(Admission admission) {
        if (!(admission instanceof Ticket ticket)) {
            denied((Denial) admission, false);
        } else if (result.isDone()) {
            execution.refund(ticket);
        } else {
            Nest nest = execution.open(ticket);
            CompletionStage<T> stage = start(nest);
            stage.whenComplete((value, failure) -> safely(() -> ended(nest, value, failure)));
        }
    }

    private CompletionStage<T> start(Nest nest) {
        try {
            CompletionStage<T> stage = requireNonNull(nest.run(send::get), "The supplier gave no stage");
            track(stage.toCompletableFuture());
            return stage;
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    private void ended(Nest nest, T value, @Nullable Throwable wrapped) {
        Throwable failure =
                wrapped instanceof CompletionException && wrapped.getCause() != null ? wrapped.getCause() : wrapped;
        Denial denial = execution.close(nest, failure == null ? value : failure, failure != null);
        if (denial != null) {
            denied(denial, true);
        } else if (failure != null) {
            result.completeExceptionally(failure);
        } else if (!result.complete(value)) {
            discard.accept(value);
        }
    }

    private void denied(Denial denial, boolean fromLambda) {
        CompletableFuture<?> pause = execution.pause(denial, fromLambda);
        if (pause == null) {
            result.completeExceptionally(new BlockedException(denial.block()));
        } else {
            track(pause);
            var unused = pause.thenRun(() -> later(this::admit));
        }
    }

    private void track(Future<?> step) {
        current = step;
        stopIfAbandoned();
    }

    /** A result that is done while a step is not has been cancelled or timed out by the caller. */
    private void stopIfAbandoned() {
        Future<?> step = current;
        if (step != null && result.isDone() && !step.isDone()) {
            step.cancel(true);
        }
    }

    /** Keeps the user's code off the timer's thread, the store's, and that of the call that woke this one. */
    private void later(Runnable step) {
        safely(() -> executor.execute(() -> safely(step)));
    }

    private void safely(Runnable step) {
        try {
            step.run();
        } catch (Throwable failure) {
            result.completeExceptionally(failure);
        }
    }
}
