package dev.respite.testkit;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * One limit, with a window of its own for each key. Times are epoch milliseconds. Not thread-safe: a platform uses its
 * limits under its own lock.
 *
 * <p>Looking at a window stores nothing. Ended windows are dropped each time the map has doubled, so memory follows
 * the live ones.
 */
abstract class Windows<W> {
    private static final int FIRST_SWEEP = 1024;

    private final Map<Object, W> windows = new HashMap<>();
    private final int limit;
    private int sweepAt = FIRST_SWEEP;

    Windows(int limit) {
        if (limit < 1) {
            throw new IllegalArgumentException("A limit must be at least 1, but is " + limit);
        }
        this.limit = limit;
    }

    /** Headers give the length of a window in seconds, so a fraction could not be reported truthfully. */
    static long millisOf(Duration window) {
        if (window.compareTo(Duration.ofSeconds(1)) < 0 || window.toNanosPart() != 0) {
            throw new IllegalArgumentException("A window must be one or more whole seconds, but is " + window);
        }
        return window.toMillis();
    }

    static long secondsRoundedUp(long millis) {
        return Math.floorDiv(millis + 999, 1000);
    }

    abstract W open(Object key, long now);

    abstract boolean hasEnded(W window, long now);

    final int limit() {
        return limit;
    }

    /** The key's live window, or an empty one that is kept only once it is charged. */
    final W at(Object key, long now) {
        W window = windows.get(key);
        return window == null || hasEnded(window, now) ? open(key, now) : window;
    }

    final void keep(Object key, W window, long now) {
        if (windows.size() >= sweepAt) {
            windows.values().removeIf(old -> hasEnded(old, now));
            sweepAt = Math.max(FIRST_SWEEP, 2 * windows.size());
        }
        windows.put(key, window);
    }

    final int kept() {
        return windows.size();
    }
}
