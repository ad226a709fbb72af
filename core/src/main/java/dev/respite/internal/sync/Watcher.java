package dev.respite.internal.sync;

import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import org.jspecify.annotations.Nullable;

/** Hears when a scope's block comes, changes or goes, whichever instance caused it. */
public interface Watcher {
    void blockChanged(Key key, @Nullable Hold before, @Nullable Hold after);
}
