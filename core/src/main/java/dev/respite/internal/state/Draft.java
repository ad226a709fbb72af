package dev.respite.internal.state;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An app's state as one step sees and changes it. The changes take effect together, and only if no entry that the step
 * has read has changed meanwhile; otherwise the step runs again. So a step must have no other effects.
 */
public final class Draft {
    private final Function<Key, @Nullable Entry> source;
    private final Map<Key, @Nullable Entry> read = new HashMap<>();
    private final Map<Key, @Nullable Entry> written = new HashMap<>();

    public Draft(Function<Key, @Nullable Entry> source) {
        this.source = source;
    }

    private @Nullable Entry get(Key key) {
        if (written.containsKey(key)) {
            return written.get(key);
        }
        Entry entry = read.get(key);
        if (entry == null && !read.containsKey(key)) {
            entry = source.apply(key);
            read.put(key, entry);
        }
        return entry;
    }

    public ScopeState state(Key key) {
        return get(key) instanceof ScopeState state ? state : ScopeState.empty(key);
    }

    /** The state as this process last saw it, without making the step depend on it. */
    public @Nullable ScopeState glance(Key key) {
        Entry entry = written.containsKey(key) ? written.get(key) : source.apply(key);
        return entry instanceof ScopeState state ? state : null;
    }

    public @Nullable Turn turn(String job) {
        return get(Key.job(job)) instanceof Turn turn ? turn : null;
    }

    public void change(Key key, UnaryOperator<ScopeState> edit) {
        ScopeState before = state(key);
        ScopeState after = edit.apply(before);
        if (!after.equals(before)) {
            written.put(key, after);
        }
    }

    public void setTurn(String job, @Nullable Turn turn) {
        if (!Objects.equals(turn(job), turn)) {
            written.put(Key.job(job), turn);
        }
    }

    /** Every entry that the step has looked at, as it found it. That includes those that it has changed. */
    public Map<Key, @Nullable Entry> read() {
        return read;
    }

    /** The new entries, with null for one that is gone. */
    public Map<Key, @Nullable Entry> written() {
        return written;
    }
}
