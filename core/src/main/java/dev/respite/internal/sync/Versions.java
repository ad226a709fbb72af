package dev.respite.internal.sync;

import dev.respite.spi.RowStore;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Row versions. The upper half is chosen at random when a row is first written, and the lower half counts its writes.
 * So a row that was lost and begun again is never mistaken for the one before it.
 */
public final class Versions {
    private Versions() {}

    public static long after(long version) {
        boolean fresh = version == RowStore.ABSENT || (int) version == Integer.MAX_VALUE;
        return fresh ? (long) ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE) << 32 : version + 1;
    }

    /** Whether one version came from another by further writes, or is that version. */
    static boolean follows(long later, long earlier) {
        return later >>> 32 == earlier >>> 32 && later >= earlier;
    }
}
