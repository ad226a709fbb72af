package dev.respite.internal.state;

import dev.respite.internal.rules.Terms;

/**
 * What one call draws from one count.
 *
 * @param key the entry that holds the count
 * @param background whether the call has low priority
 * @param reservePercent how much of the limit the call must leave to others
 * @param instance the process that spends
 */
public record Charge(Key key, Terms terms, int cost, boolean background, int reservePercent, long instance) {
    /** The part of a limit that this call may not use, rounded down. */
    long reserveOf(long limit) {
        return (long) (limit * (double) reservePercent / 100);
    }

    /** The rest of the limit. */
    public long usable(long limit) {
        return limit - reserveOf(limit);
    }

    public Charge withReserve(int percent) {
        return new Charge(key, terms, cost, background, percent, instance);
    }

    public Charge withCost(int units) {
        return new Charge(key, terms, units, background, reservePercent, instance);
    }
}
