package dev.respite.internal.rules;

import dev.respite.http.Call;

/**
 * A call's draw on one count of a budget. It holds for any account.
 *
 * @param slot which of the budget's windows this is, where a platform reports several
 * @param count the budget's name, then {@code #slot} unless that is 0; unique within the bucket
 * @param price the platform's own price for the call
 */
public record Claim(BudgetSpec spec, int slot, String count, String bucket, int price) {
    Claim(BudgetSpec spec, int slot, String bucket, int price) {
        this(spec, slot, spec.count(slot), bucket, price);
    }

    /** The budget's name. */
    public String budget() {
        return spec.name();
    }

    public boolean appWide() {
        return spec.isAppWide();
    }

    public CountType type() {
        return spec.type();
    }

    /** The price, or the call's own where the budget counts points and not requests. */
    public int cost(Call call) {
        return spec.isWeighted() ? call.cost().orElse(price) : price;
    }

    /**
     * The number that holds calls back, or 0: a sliding or daily limit, or the user's cap on a reported window. A cap on
     * a percentage is already part of its readings.
     */
    public long limit() {
        return type() == CountType.USAGE ? 0 : spec.limit();
    }

    /** A reported window's published size, which holds calls back until a reply says otherwise; or 0. */
    public long documentedLimit() {
        return spec.documentedLimit(slot, bucket);
    }

    /** A default daily quota that apps outgrow, and that so holds nothing back; or 0. */
    public long assumedLimit() {
        return spec.assumedLimit();
    }

    /** A sliding window's length, or a reported window's where that is known; or 0. */
    public long periodMillis() {
        return spec.periodMillis(slot);
    }

    /** Whether a reported window starts at a multiple of its length since 1970. */
    public boolean isAligned() {
        return spec.isAligned();
    }

    /** The end of the budget's day that holds an instant, both in epoch milliseconds. */
    public long endOfDay(long now) {
        return spec.endOfDay(now);
    }
}
