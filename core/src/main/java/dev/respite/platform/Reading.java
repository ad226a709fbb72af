package dev.respite.platform;

/**
 * What one reply says is left of a budget.
 *
 * @param slot which of the budget's windows this is, where a platform reports several
 * @param limit the window's size, or 0 if the reply does not say; 100 for a percentage
 * @param remaining what is left, which for a percentage may be negative
 * @param resetAt the window's end in epoch milliseconds, at the latest; 0 if the reply gives no usable time
 * @param relative whether that end was counted from the reply's arrival, and so includes the call's latency
 * @param period the window's length in milliseconds, or 0 if the reply does not say
 */
public record Reading(int slot, long limit, long remaining, long resetAt, boolean relative, long period) {}
