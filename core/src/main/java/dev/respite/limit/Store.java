package dev.respite.limit;

import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Where guards keep their blocks and budgets. Guards of one name on one store share them. */
@FunctionalInterface
public interface Store {
    /** The state of one app, with its live blocks loaded. */
    Ledger open(String app, Clock clock);

    /** A store in this process's heap, which is the default. */
    static Store inMemory() {
        Map<String, Ledger> apps = new ConcurrentHashMap<>();
        return (app, clock) -> apps.computeIfAbsent(app, unused -> new MemoryLedger(clock));
    }
}
