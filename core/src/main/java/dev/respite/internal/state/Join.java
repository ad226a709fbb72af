package dev.respite.internal.state;

/**
 * The circumstances in which this instance's copy of a count meets the store's, after the two have gone apart.
 *
 * @param instance this instance, whose own copy is the truth about what it has spent
 * @param storeLostData whether the store may also know less than this instance about the others
 */
public record Join(long instance, boolean storeLostData, long now) {}
