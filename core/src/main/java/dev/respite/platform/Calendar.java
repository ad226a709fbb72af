package dev.respite.platform;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/** The days of one zone, which around a change of the clocks last 23 or 25 hours. */
final class Calendar {
    private final ZoneId zone;

    // Nearly every question is about the same day. A race only works it out twice.
    private Day last = new Day(0, 0);

    private record Day(long start, long end) {}

    Calendar(ZoneId zone) {
        this.zone = zone;
    }

    /** The first midnight after an instant, both in epoch milliseconds. */
    long nextMidnight(long after) {
        Day day = last;
        if (after < day.start || after >= day.end) {
            LocalDate date = LocalDate.ofInstant(Instant.ofEpochMilli(after), zone);
            last = day = new Day(start(date), start(date.plusDays(1)));
        }
        return day.end;
    }

    private long start(LocalDate date) {
        return date.atStartOfDay(zone).toEpochSecond() * 1000;
    }
}
