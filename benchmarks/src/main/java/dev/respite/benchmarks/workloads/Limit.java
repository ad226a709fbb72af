package dev.respite.benchmarks.workloads;

import dev.respite.testkit.Response;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.function.Predicate;

/**
 * One of a server's true limits. The ideal time and Bucket4j are told all of it. The other baselines learn only whom a
 * refusal is about, and a guard nothing.
 */
final class Limit {
    /** How spent points come back. */
    sealed interface Shape {}

    /** All at once, a window after the first call. */
    record Fixed(Duration window) implements Shape {}

    /** Each a window after it was spent. */
    record Sliding(Duration window) implements Shape {}

    /** All at midnight. */
    record Daily(ZoneId zone) implements Shape {}

    /** One in each gap, into a bucket that holds the limit's size. */
    record Refilled(Duration gap) implements Shape {}

    /** What one job takes from a limit. */
    record Draw(Limit limit, int points) {
        Count count(String account) {
            return new Count(limit, limit.appWide ? "" : account);
        }
    }

    /** A limit as it is counted for one account, or for the app. */
    record Count(Limit limit, String owner) {}

    final int size;
    final Shape shape;
    final boolean appWide;

    /** Whether a refusal is this limit's. Of a job's limits, the first that says so is blamed. */
    final Predicate<Response> refusedIn;

    /** A limit for each account. */
    Limit(int size, Shape shape) {
        this(size, shape, false, refusal -> true);
    }

    private Limit(int size, Shape shape, boolean appWide, Predicate<Response> refusedIn) {
        this.size = size;
        this.shape = shape;
        this.appWide = appWide;
        this.refusedIn = refusedIn;
    }

    static Limit fixed(int size, Duration window) {
        return new Limit(size, new Fixed(window));
    }

    static Limit sliding(int size, Duration window) {
        return new Limit(size, new Sliding(window));
    }

    static Limit daily(int size, ZoneId zone) {
        return new Limit(size, new Daily(zone));
    }

    static Limit tokenBucket(double perSecond, int burst) {
        return new Limit(burst, new Refilled(Duration.ofNanos(Math.round(1e9 / perSecond))));
    }

    Limit forTheApp() {
        return new Limit(size, shape, true, refusedIn);
    }

    Limit refusingWith(String words) {
        return new Limit(size, shape, appWide, refusal -> refusal.body().contains(words));
    }

    Limit refusingWith(String header, String value) {
        return new Limit(
                size,
                shape,
                appWide,
                refusal -> refusal.header(header).orElse("").equals(value));
    }

    Draw costing(int points) {
        return new Draw(this, points);
    }

    /** The earliest instant by which this many points can have been spent. */
    Instant allows(long points, Instant start) {
        long fullWindows = (points - 1) / size;
        if (shape instanceof Refilled bucket) {
            return start.plus(bucket.gap().multipliedBy(Math.max(0, points - size)));
        }
        if (shape instanceof Daily day) {
            return fullWindows == 0 ? start : midnight(start, fullWindows, day.zone());
        }
        return start.plus(window().multipliedBy(fullWindows));
    }

    /** The time in which all of the limit comes back. */
    Duration window() {
        if (shape instanceof Fixed fixed) {
            return fixed.window();
        }
        if (shape instanceof Sliding sliding) {
            return sliding.window();
        }
        return shape instanceof Refilled bucket ? bucket.gap().multipliedBy(size) : Duration.ofDays(1);
    }

    static Instant midnight(Instant from, long daysLater, ZoneId zone) {
        return LocalDate.ofInstant(from, zone)
                .plusDays(daysLater)
                .atStartOfDay(zone)
                .toInstant();
    }
}
