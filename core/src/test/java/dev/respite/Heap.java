package dev.respite;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;

/** Measures what is reachable. */
public final class Heap {
    private Heap() {}

    /**
     * The bytes that a full collection leaves, as the collector recorded them. {@link Runtime#freeMemory} is no measure:
     * it falls by a whole allocation buffer, over a megabyte, when any thread allocates after the collection.
     */
    public static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }
}
