package dev.respite.testkit;

import java.time.Duration;

/** A limit on the average rate that lets a burst pass: a bucket of {@code burst} calls, refilled evenly. */
final class SteadyRates extends Windows<SteadyRates.Bucket> {
    // A call takes as many units as the period has milliseconds, and each millisecond gives limit() back. So the
    // arithmetic is exact, even for 30 calls a second.
    private final long unitsPerCall;
    private final long capacity;

    SteadyRates(int calls, Duration period, int burst) {
        super(calls);
        if (burst < 1) {
            throw new IllegalArgumentException("A burst must be at least 1, but is " + burst);
        }
        this.unitsPerCall = millisOf(period);
        this.capacity = burst * unitsPerCall;
    }

    @Override
    Bucket open(Object key, long now) {
        return new Bucket(key, now);
    }

    @Override
    boolean hasEnded(Bucket bucket, long now) {
        return bucket.taken(now) == 0;
    }

    final class Bucket {
        private final Object key;
        private long taken;
        private long takenAt;

        private Bucket(Object key, long now) {
            this.key = key;
            this.takenAt = now;
        }

        void charge(long now) {
            taken = taken(now) + unitsPerCall;
            takenAt = now;
            keep(key, this, now);
        }

        /** 0 if a call fits now. */
        long millisUntilRoom(long now) {
            long lacking = taken(now) + unitsPerCall - capacity;
            return lacking <= 0 ? 0 : (lacking + limit() - 1) / limit();
        }

        private long taken(long now) {
            return Math.max(0, taken - (now - takenAt) * limit());
        }
    }
}
