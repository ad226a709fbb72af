package dev.respite.internal.sync;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ScopeState;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An app's state in this process alone. One lock makes each step atomic. */
final class MemoryState implements AppState {
    private final LocalCopy local;

    MemoryState(Clock clock) {
        local = new LocalCopy(clock);
    }

    @Override
    public LocalCopy local() {
        return local;
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public long instance() {
        return 0;
    }

    @Override
    public <R extends @Nullable Object> CompletableFuture<R> run(Function<Draft, R> step) {
        R result;
        synchronized (local) {
            Draft draft = new Draft(local::get);
            try {
                result = step.apply(draft);
            } catch (RuntimeException e) {
                return CompletableFuture.failedFuture(e);
            }
            draft.forEachWritten(local::put);
        }
        local.tellWatchers();
        return completedFuture(result);
    }

    @Override
    public void changeBlock(Key key, UnaryOperator<ScopeState> edit) {
        run(draft -> {
                    draft.change(key, edit);
                    return key;
                })
                .join();
    }
}
