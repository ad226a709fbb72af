package dev.respite.internal.sync;

import java.time.Clock;
import java.util.HashMap;
import java.util.Map;

/** The apps of a store in the heap. An app's blocks outlive its last guard, since the next one must obey them. */
final class MemoryStates implements AppStates {
    private final Map<String, MemoryState> apps = new HashMap<>();
    private final Map<String, Integer> guards = new HashMap<>();

    @Override
    public synchronized AppState open(String app, Clock clock) {
        guards.merge(app, 1, Integer::sum);
        return apps.computeIfAbsent(app, name -> new MemoryState(clock));
    }

    @Override
    public synchronized void release(String app) {
        guards.computeIfPresent(app, (name, count) -> count > 1 ? count - 1 : null);
        apps.entrySet()
                .removeIf(each -> !guards.containsKey(each.getKey())
                        && each.getValue().local().isEmpty());
    }

    @Override
    public boolean isAvailable() {
        return true;
    }

    @Override
    public void close() {}
}
