package dev.respite.internal.state;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An app's state as one step sees and changes it. The changes take effect together, and only if no entry that the step
 * has read has changed meanwhile; otherwise the step runs again. So a step must have no other effects.
 */
public final class Draft {
    /** An entry that the step has looked at. */
    private static final class Slot {
        final Key key;
        final @Nullable Entry found;

        @Nullable
        Entry current;

        Slot(Key key, @Nullable Entry found) {
            this.key = key;
            this.found = found;
            this.current = found;
        }
    }

    private final Function<Key, @Nullable Entry> source;

    /** Most steps look at two or three entries, so a list is searched faster than a map is built. */
    private final List<Slot> slots = new ArrayList<>(4);

    public Draft(Function<Key, @Nullable Entry> source) {
        this.source = source;
    }

    private @Nullable Slot find(Key key) {
        for (int i = 0; i < slots.size(); i++) {
            if (slots.get(i).key.equals(key)) {
                return slots.get(i);
            }
        }
        return null;
    }

    private Slot slot(Key key) {
        Slot slot = find(key);
        if (slot == null) {
            slot = new Slot(key, source.apply(key));
            slots.add(slot);
        }
        return slot;
    }

    public ScopeState state(Key key) {
        return stateIn(slot(key).current, key);
    }

    private static ScopeState stateIn(@Nullable Entry entry, Key key) {
        return entry instanceof ScopeState state ? state : ScopeState.empty(key);
    }

    /** The state as this process last saw it, without making the step depend on it. */
    public @Nullable ScopeState glance(Key key) {
        Slot slot = find(key);
        return (slot == null ? source.apply(key) : slot.current) instanceof ScopeState state ? state : null;
    }

    public @Nullable Turn turn(String job) {
        return slot(Key.job(job)).current instanceof Turn turn ? turn : null;
    }

    public void change(Key key, UnaryOperator<ScopeState> edit) {
        Slot slot = slot(key);
        slot.current = edit.apply(stateIn(slot.current, key));
    }

    public void setTurn(String job, @Nullable Turn turn) {
        slot(Key.job(job)).current = turn;
    }

    /** Gives the key of every entry that the step has looked at or changed. */
    public void forEachRead(Consumer<Key> action) {
        slots.forEach(slot -> action.accept(slot.key));
    }

    /** Gives each entry that the step has set, or null for one that is gone. It may equal the entry that was there. */
    @SuppressWarnings("ReferenceEquality")
    public void forEachWritten(BiConsumer<Key, @Nullable Entry> action) {
        for (int i = 0; i < slots.size(); i++) {
            Slot slot = slots.get(i);
            if (slot.current != slot.found) {
                action.accept(slot.key, slot.current);
            }
        }
    }
}
