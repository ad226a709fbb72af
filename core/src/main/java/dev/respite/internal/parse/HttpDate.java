package dev.respite.internal.parse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The three date forms of RFC 9110, section 5.6.7, and ISO 8601. The JDK's RFC 1123 formatter will not do: it refuses
 * two of the forms, {@code UTC} and a wrong weekday, and turns 31 April into 30 April.
 */
final class HttpDate {
    private static final String TIME = "(\\d\\d?):(\\d\\d):([0-5]\\d|60)";
    private static final String DAY_FIRST = "(\\d\\d?)[ -]+([a-z]{3})[a-z]*[ -]+(\\d{4}|\\d\\d) +" + TIME
            + " *(?:(?:GMT|UTC)?([+-]\\d\\d:?\\d\\d)|([a-z]+))?";
    private static final String ASCTIME = "([a-z]{3}) +(\\d\\d?) +" + TIME + " +(\\d{4})";

    static final Pattern ANY = Pattern.compile("\\b(?:" + DAY_FIRST + "|" + ASCTIME + ")", Pattern.CASE_INSENSITIVE);

    private static final int IMF_LENGTH = "Sun, 06 Nov 1994 08:49:37 GMT".length();
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final Map<String, Integer> ZONE_HOURS = Map.of(
            "gmt", 0, "utc", 0, "ut", 0, "z", 0, "est", -5, "edt", -4, "pst", -8, "pdt", -7, "cet", 1, "cest", 2);

    private HttpDate() {}

    /** Epoch milliseconds, or NaN. */
    static double parse(String text, long now) {
        try {
            if (text.length() == IMF_LENGTH
                    && text.startsWith(", ", 3)
                    && text.charAt(5) != ' '
                    && text.charAt(17) != ' '
                    && text.endsWith(" GMT")) {
                return imfFixdate(text);
            }
            Matcher date = ANY.matcher(text);
            if (isIso(text) || !date.find()) {
                Instant iso = OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
                return iso.getEpochSecond() * 1e3 + Math.ceil(iso.getNano() / 1e6);
            }
            if (date.group(1) == null) {
                return millis(number(date, 14), date.group(9), number(date, 10), date, 11, ZoneOffset.UTC);
            }
            ZoneOffset zone = zone(date.group(7), date.group(8));
            if (date.group(3).length() == 2) {
                return millis(century(number(date, 3), now), date.group(2), number(date, 1), date, 4, zone);
            }
            return millis(number(date, 3), date.group(2), number(date, 1), date, 4, zone);
        } catch (DateTimeException | NumberFormatException e) {
            return Double.NaN;
        }
    }

    /** The form that nearly every {@code Date} header has, whose parts stand at fixed places. */
    private static double imfFixdate(String text) {
        int month = MONTHS.indexOf(text.substring(8, 11).toLowerCase(Locale.ROOT)) + 1;
        int second = digits(text, 23, 25);
        long minute = LocalDateTime.of(
                        digits(text, 12, 16), month, digits(text, 5, 7), digits(text, 17, 19), digits(text, 20, 22))
                .toEpochSecond(ZoneOffset.UTC);
        return second > 60 ? Double.NaN : (minute + second) * 1e3;
    }

    private static int digits(String text, int from, int to) {
        int number = 0;
        for (int i = from; i < to; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                throw new NumberFormatException();
            }
            number = 10 * number + digit;
        }
        return number;
    }

    /** Spares the search for the other forms, which is slow to fail. */
    private static boolean isIso(String text) {
        return text.startsWith("-", 4) && text.startsWith("-", 7);
    }

    private static double millis(int year, String month, int day, Matcher date, int hourGroup, ZoneOffset zone) {
        int monthNumber = MONTHS.indexOf(month.toLowerCase(Locale.ROOT)) + 1;
        return LocalDateTime.of(year, monthNumber, day, number(date, hourGroup), number(date, hourGroup + 1))
                        .plusSeconds(number(date, hourGroup + 2)) // 60 is a legal leap second
                        .toEpochSecond(zone)
                * 1e3;
    }

    /** A two-digit year more than 50 years ahead belongs to the century before. */
    private static int century(int twoDigits, long now) {
        int latest = Instant.ofEpochMilli(now).atOffset(ZoneOffset.UTC).getYear() + 50;
        return latest - Math.floorMod(latest - twoDigits, 100);
    }

    private static ZoneOffset zone(@Nullable String offset, @Nullable String name) {
        if (offset != null) {
            return ZoneOffset.of(offset);
        }
        Integer hours = ZONE_HOURS.get(name == null ? "gmt" : name.toLowerCase(Locale.ROOT));
        if (hours == null) {
            throw new DateTimeException("Unknown zone");
        }
        return ZoneOffset.ofHours(hours);
    }

    private static int number(Matcher date, int group) {
        return Integer.parseInt(date.group(group));
    }
}
