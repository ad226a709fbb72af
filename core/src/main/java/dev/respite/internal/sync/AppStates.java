package dev.respite.internal.sync;

import dev.respite.spi.RowStore;
import java.time.Clock;
import java.time.Duration;
import org.slf4j.Logger;

/** What stands behind a {@code Store}: the state of each app that uses it. Guards of one name share theirs. */
public interface AppStates {
    /** With a shared store, it waits until the app's blocks are loaded or the store has failed. */
    AppState open(String app, Clock clock);

    /** Ends one use that {@link #open} began. */
    void release(String app);

    boolean isAvailable();

    void close();

    static AppStates inMemory() {
        return new MemoryStates();
    }

    static AppStates on(RowStore rows, Duration timeout, Logger log) {
        return SharedStates.start(rows, timeout, log);
    }
}
