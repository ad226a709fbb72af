package dev.respite.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.respite.BlockedException;
import dev.respite.internal.execution.Admission.Denial;
import dev.respite.internal.execution.Admission.Pending;
import dev.respite.internal.execution.Admission.Ticket;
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
        driver.safely(driver::admit);
        var _ = driver.result.whenComplete((value, failure) -> driver.stopIfAbandoned());
        return driver.result;
    }

    private void admit() {
        if (result.isDone()) {
            execution.end();
        } else {
            whenDecided(execution.admit(), this::proceed);
        }
    }

    private void whenDecided(Admission admission, Consumer<Admission> next) {
        if (!(admission instanceof Pending pending) || pending.answer().isDone()) {
            next.accept(admission.await());
            return;
        }
        // The executor of a caller who has given up may never run again, so what was taken is returned from here.
        var _ = pending.answer().whenComplete((answer, mistake) -> {
            AtomicBoolean handled = new AtomicBoolean();
            Runnable once = () -> {
                if (handled.compareAndSet(false, true)) {
                    next.accept(pending.await());
                }
            };
            var _ = result.whenComplete((value, failure) -> safely(once));
            later(once);
        });
    }

    private void proceed(Admission admission) {
        if (!(admission instanceof Ticket ticket)) {
            denied((Denial) admission, false);
        } else if (result.isDone()) {
            execution.refund(ticket);
        } else {
            LambdaScope scope = execution.open(ticket);
            CompletionStage<T> stage = start(scope);
            stage.whenComplete((value, failure) -> safely(() -> ended(scope, value, failure)));
        }
    }

    private CompletionStage<T> start(LambdaScope scope) {
        try {
            CompletionStage<T> stage = requireNonNull(scope.run(send::get), "The supplier gave no stage");
            track(stage.toCompletableFuture());
            return stage;
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    private void ended(LambdaScope scope, T value, @Nullable Throwable wrapped) {
        Throwable failure =
                wrapped instanceof CompletionException && wrapped.getCause() != null ? wrapped.getCause() : wrapped;
        Admission denial = execution.close(scope, failure == null ? value : failure, failure != null);
        if (denial != null) {
            whenDecided(denial, decided -> denied((Denial) decided, true));
        } else if (failure != null) {
            result.completeExceptionally(failure);
        } else if (!result.complete(value)) {
            discard.accept(value);
        }
    }

    private void denied(Denial denial, boolean fromLambda) {
        // This may be the store's thread, on which no listener must run.
        if (result.isDone()) {
            execution.held(denial).end();
            return;
        }
        CompletableFuture<?> pause = execution.pause(denial, fromLambda);
        if (pause == null) {
            execution.end();
            result.completeExceptionally(new BlockedException(denial.block()));
        } else {
            track(pause);
            var _ = pause.thenRun(() -> later(this::admit));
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
        if (result.isDone()) {
            execution.end();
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
