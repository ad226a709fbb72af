package dev.respite.limit;

import java.util.concurrent.atomic.AtomicIntegerArray;

/** Counts entries by the hash of a name. A count of zero proves, more cheaply than a look-up, that there is none. */
final class Presence {
    private final AtomicIntegerArray counts;

    /** The size must be a power of two. */
    Presence(int size) {
        counts = new AtomicIntegerArray(size);
    }

    /** Add before an entry can be found, and subtract after it is gone. */
    void add(int hash, int change) {
        counts.addAndGet(index(hash), change);
    }

    boolean mayHave(int hash) {
        return counts.get(index(hash)) != 0;
    }

    private int index(int hash) {
        return ((hash * 0x9e3779b9) >>> 16) & (counts.length() - 1);
    }
}
