package dev.respite.testkit;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.function.LongUnaryOperator;

/** A limit whose count starts with a key's first call and is forgotten all at once. */
final class FixedWindows extends Windows<FixedWindows.Window> {
    private final LongUnaryOperator endAfter;

    /** A limit whose window, opened at some time, ends at {@code endAfter} of that time. */
    FixedWindows(int limit, LongUnaryOperator endAfter) {
        super(limit);
        this.endAfter = endAfter;
    }

    static FixedWindows of(int limit, Duration window) {
        long length = millisOf(window);
        return new FixedWindows(limit, start -> start + length);
    }

    /** Windows that start at the multiples of their length since 1970. */
    static FixedWindows aligned(int limit, Duration window) {
        long length = millisOf(window);
        return new FixedWindows(limit, start -> start - Math.floorMod(start, length) + length);
    }

    static FixedWindows untilMidnight(int limit, ZoneId zone) {
        return new FixedWindows(
                limit,
                start -> LocalDate.ofInstant(Instant.ofEpochMilli(start), zone)
                        .plusDays(1)
                        .atStartOfDay(zone)
                        .toInstant()
                        .toEpochMilli());
    }

    @Override
    Window open(Object key, long now) {
        return new Window(key, now);
    }

    @Override
    boolean hasEnded(Window window, long now) {
        return now >= window.end;
    }

    final class Window {
        private final Object key;
        private final long start;
        private final long end;
        private long used;

        private Window(Object key, long start) {
            this.key = key;
            this.start = start;
            this.end = endAfter.applyAsLong(start);
        }

        boolean allows(int cost) {
            return used + cost <= limit();
        }

        void charge(int cost) {
            if (used == 0) {
                keep(key, this, start);
            }
            used += cost;
        }

        int size() {
            return limit();
        }

        long used() {
            return used;
        }

        long remaining() {
            return Math.max(0, limit() - used);
        }

        long end() {
            return end;
        }

        long lengthInSeconds() {
            return secondsRoundedUp(end - start);
        }

        long secondsLeft(long now) {
            return secondsRoundedUp(end - now);
        }
    }
}
