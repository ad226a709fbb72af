package dev.respite.internal.rules;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/** The days of one zone, which around a change of the clocks last 23 or 25 hours. */
public final class Days {
    private Days() {}

    /** The first midnight after an instant, both in epoch milliseconds. */
    public static long nextMidnight(ZoneId zone, long after) {
        LocalDate date = LocalDate.ofInstant(Instant.ofEpochMilli(after), zone);
        return date.plusDays(1).atStartOfDay(zone).toEpochSecond() * 1000;
    }
}
