package dev.respite.internal.sync;

import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ScopeState;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One app's blocks, counts and lines, wherever they are kept. No method blocks. */
public interface AppState {
    /** What this process knows. Reading it costs no round trip. */
    LocalCopy local();

    /** Whether other processes have a part in the state. */
    boolean isShared();

    /** This process's name among those that spend. */
    long instance();

    /**
     * Runs a step on the current state, after those that were given before it. With a shared store that takes a round
     * trip, and the step may run several times; the future completes soon even if the store is gone.
     */
    <R extends @Nullable Object> CompletableFuture<R> run(Function<Draft, R> step);

    /** Starts or ends a block. Calls in this process obey at once, and a shared store hears of it afterwards. */
    void changeBlock(Key key, UnaryOperator<ScopeState> edit);
}
