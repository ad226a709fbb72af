package dev.respite.limit;

import static java.util.Objects.requireNonNull;

import dev.respite.internal.sync.AppStates;
import dev.respite.internal.sync.StoreAccess;
import dev.respite.spi.RowStore;
import java.time.Duration;
import org.slf4j.LoggerFactory;

/**
 * Where guards keep their blocks, budgets and turns. Guards of one name on one store share them. One store serves any
 * number of guards. Thread-safe.
 *
 * <p>With a shared store, each instance keeps a copy of the blocks, so a call with no budget makes no round trip and a
 * call with budgets waits for one. While the store is away, calls go on from local state, and what they learn is
 * written back afterwards.
 */
public class Store implements AutoCloseable {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMillis(500);

    static {
        StoreAccess.install(store -> store.apps);
    }

    private final AppStates apps;

    private Store() {
        apps = AppStates.inMemory();
    }

    /**
     * For a store of a particular kind. Its outages are logged under its own class's name.
     *
     * @param timeout how long a call waits for the store before it goes on from local state
     */
    protected Store(RowStore rows, Duration timeout) {
        apps = AppStates.on(requireNonNull(rows, "rows"), timeout, LoggerFactory.getLogger(getClass()));
    }

    /** A store in this process's heap. A guard that is given no store has one of its own. */
    public static Store inMemory() {
        return new Store();
    }

    /** A shared store on rows of your own, for which a call waits up to 500 ms. */
    public static Store on(RowStore rows) {
        return new Store(rows, DEFAULT_TIMEOUT);
    }

    /** False from a fault or a loss of data until this instance has caught up with a shared store, and once that is closed. */
    public final boolean isAvailable() {
        return apps.isAvailable();
    }

    /** Waits for the writes that are on their way, and disconnects. Its guards go on from local state. */
    @Override
    public final void close() {
        apps.close();
    }
}
