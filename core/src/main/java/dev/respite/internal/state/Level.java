package dev.respite.internal.state;

/**
 * How full a count is.
 *
 * @param limit 0 if none is known
 * @param resetAt when spending next comes back; 0 if that is unknown
 */
public record Level(long used, long limit, long resetAt) {}
