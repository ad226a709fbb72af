package dev.respite.internal.execution;

import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ScopeState;
import dev.respite.limit.Block;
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
    static Holds on(List<Key> scopes, Function<Key, @Nullable ScopeState> states, long now) {
        Map.Entry<Key, Hold> live = null;
        Map<Key, Hold> lapsed = new HashMap<>(0);
        for (Key key : scopes) {
            ScopeState state = states.apply(key);
            Hold hold = state == null ? null : state.hold(now);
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
