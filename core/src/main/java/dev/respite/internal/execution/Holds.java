package dev.respite.internal.execution;

import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ScopeState;
import dev.respite.limit.Block;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The holds on one call.
 *
 * @param live the one that lasts longest, if any is live
 * @param lapsed those that have ended and need a probe
 */
record Holds(Map.@Nullable Entry<Key, Hold> live, Map<Key, Hold> lapsed) {
    private static final Holds NONE = new Holds(null, Map.of());

    static Holds on(List<Key> scopes, Function<Key, @Nullable ScopeState> states, long now) {
        return in(statesOf(scopes, states), now);
    }

    /** The states of those scopes that have one, which for most calls is none. */
    static List<ScopeState> statesOf(List<Key> scopes, Function<Key, @Nullable ScopeState> states) {
        List<ScopeState> found = new ArrayList<>(0);
        for (Key key : scopes) {
            ScopeState state = states.apply(key);
            if (state != null) {
                found.add(state);
            }
        }
        return found;
    }

    static Holds in(List<ScopeState> states, long now) {
        if (states.isEmpty()) {
            return NONE;
        }
        Map.Entry<Key, Hold> live = null;
        Map<Key, Hold> lapsed = new HashMap<>(0);
        for (ScopeState state : states) {
            Key key = state.key();
            Hold hold = state.hold(now);
            if (hold != null && !hold.isLive(now)) {
                lapsed.put(key, hold);
            } else if (hold != null
                    && (live == null || hold.until() > live.getValue().until())) {
                live = Map.entry(key, hold);
            }
        }
        return new Holds(live, lapsed);
    }

    @Nullable
    Block liveBlock() {
        return live == null ? null : live.getValue().toBlock(live.getKey());
    }
}
