package dev.respite.limit;

import java.time.Instant;

/**
 * When some calls would be through.
 *
 * @param through when the last of them could go, if nothing else joined the lines
 * @param guess whether that rests on a limit whose size or length is not known, or on no known limit at all
 */
public record Estimate(Instant through, boolean guess) {}
