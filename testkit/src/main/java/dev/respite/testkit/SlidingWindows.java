package dev.respite.testkit;

import java.time.Duration;
import java.util.Arrays;

/** A limit on the calls in any stretch of a given length, exact to the millisecond. */
final class SlidingWindows extends Windows<SlidingWindows.Window> {
    // Only the newest calls decide when a window has room again, so a flood of refused ones need not all be kept.
    private static final long MOST_KEPT_PER_LIMIT = 10;

    private final long length;

    SlidingWindows(int limit, Duration window) {
        super(limit);
        this.length = millisOf(window);
    }

    @Override
    Window open(Object key, long now) {
        return new Window(key);
    }

    @Override
    boolean hasEnded(Window window, long now) {
        return window.used(now) == 0;
    }

    final class Window {
        private final Object key;
        // The times of the calls, oldest first, from index first up to but not including next.
        private long[] times = new long[2];
        private int first;
        private int next;

        private Window(Object key) {
            this.key = key;
        }

        boolean hasRoom(long now) {
            return used(now) < limit();
        }

        void charge(long now) {
            int used = used(now);
            if (used == 0) {
                keep(key, this, now);
            } else if (used == MOST_KEPT_PER_LIMIT * limit()) {
                first++;
            }
            if (next == times.length) {
                times = Arrays.copyOfRange(times, first, first + 2 * used + 2);
                next -= first;
                first = 0;
            }
            times[next++] = now;
        }

        /** Rounded down, so it is 100 only when the window is full. At most 1000. */
        long percentUsed(long now) {
            return 100L * used(now) / limit();
        }

        /** How long until there is room, if no further call is charged. */
        long millisUntilRoom(long now) {
            return hasRoom(now) ? 0 : times[next - limit()] + length - now;
        }

        private int used(long now) {
            while (first < next && times[first] + length <= now) {
                first++;
            }
            return next - first;
        }
    }
}
