package dev.respite.stores;

import dev.respite.limit.Store;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** The way between one instance and its store, which a test can stall or cut. As it stands, it is that to memory. */
class Wire implements AutoCloseable {
    final AtomicLong requests = new AtomicLong();
    private volatile CompletableFuture<Boolean> flowing = CompletableFuture.completedFuture(true);
    private volatile boolean cut;

    /** The store as the instance at the end of this wire sees it. */
    Store store;

    static Wire to(String url, Duration timeout) {
        return url.startsWith("jdbc:sqlite:") ? new FileWire(url, timeout) : new TcpWire(url, timeout);
    }

    /** Holds up whatever is sent, in either direction. It arrives when the wire is mended. */
    void stall() {
        flowing = new CompletableFuture<>();
    }

    /** Drops the connections, and refuses new ones until the wire is mended. */
    void cut() {
        cut = true;
    }

    void mend() {
        cut = false;
        flowing.complete(true);
    }

    /** Waits while the wire is stalled, and returns false if it is cut. */
    boolean lets() {
        return flowing.join() && !cut;
    }

    @Override
    public void close() {
        mend();
    }
}
