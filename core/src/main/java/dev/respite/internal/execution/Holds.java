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
 * @param anyState whether any of the call's scopes has a state at all, which for most calls none has
 */
record Holds(Map.@Nullable Entry<Key, Hold> live, Map<Key, Hold> lapsed, boolean anyState) {
    private static final Holds NOTHING_KNOWN = new Holds(null, Map.of(), false);
    private static final Holds NONE = new Holds(null, Map.of(), true);

    static Holds on(List<Key> scopes, Function<Key, @Nullable ScopeState> states, long now) {
        Holds holds = NOTHING_KNOWN;
        for (int i = 0; i < scopes.size(); i++) {
            ScopeState state = states.apply(scopes.get(i));
            holds = state == null ? holds : holds.and(state.key(), state.hold(now), now);
        }
        return holds;
    }

    private Holds and(Key key, @Nullable Hold hold, long now) {
        if (hold == null) {
            return anyState ? this : NONE;
        }
        if (hold.isLive(now)) {
            boolean longest = live == null || hold.until() > live.getValue().until();
            return longest ? new Holds(Map.entry(key, hold), lapsed, true) : this;
        }
        Map<Key, Hold> more = new HashMap<>(lapsed);
        more.put(key, hold);
        return new Holds(live, more, true);
    }

    @Nullable
    Block liveBlock() {
        return live == null ? null : live.getValue().toBlock(live.getKey());
    }
}
