package dev.respite.internal.sync;

import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Entry;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ScopeState;
import dev.respite.spi.RowStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The steps that share one round trip. They run one after another on the local copy, each seeing what the earlier ones
 * wrote, and nothing that they did counts until the store has accepted all of it.
 */
final class Batch {
    /** No more steps join once so many rows are named, which leaves room for those of the last one. */
    static final int FULL = RowStore.MAX_KEYS / 4;

    /** A step, and whoever waits for its result. */
    static final class Step<R extends @Nullable Object> {
        final CompletableFuture<R> result = new CompletableFuture<>();
        private final Function<Draft, R> action;
        private Runnable completion = () -> {};

        Step(Function<Draft, R> action) {
            this.action = action;
        }

        private boolean run(Draft draft) {
            try {
                R value = action.apply(draft);
                completion = () -> result.complete(value);
                return true;
            } catch (RuntimeException e) {
                completion = () -> result.completeExceptionally(e);
                return false;
            }
        }

        /** Hands out the result of the latest run. */
        void complete() {
            completion.run();
        }
    }

    final List<Step<?>> steps = new ArrayList<>();

    /** Every row that the results depend on. */
    final Set<Key> keys = new HashSet<>();

    final Map<Key, @Nullable Entry> written = new HashMap<>();
    private final LocalCopy local;

    Batch(LocalCopy local) {
        this.local = local;
    }

    static Batch of(LocalCopy local, Collection<Step<?>> steps) {
        Batch batch = new Batch(local);
        steps.forEach(batch::add);
        return batch;
    }

    void add(Step<?> step) {
        Draft draft = new Draft(this::current);
        steps.add(step);
        if (step.run(draft)) {
            draft.forEachWritten(this::write);
        }
        draft.forEachRead(keys::add);
    }

    /** A step that changes nothing must not cost a write, since that would make the other instances' swaps fail. */
    private void write(Key key, @Nullable Entry entry) {
        Entry before = current(key);
        if (!Objects.equals(entry, before)
                && !(before == null && ScopeState.empty(key).equals(entry))) {
            written.put(key, entry);
        }
    }

    /** Writes an entry even if no step changes it. */
    void include(Key key) {
        keys.add(key);
        written.put(key, current(key));
    }

    private @Nullable Entry current(Key key) {
        return written.containsKey(key) ? written.get(key) : local.get(key);
    }

    boolean isFull() {
        return keys.size() >= FULL;
    }
}
