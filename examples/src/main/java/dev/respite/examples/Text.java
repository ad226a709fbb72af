package dev.respite.examples;

import java.time.Duration;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Text for a terminal. */
public final class Text {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Text() {}

    /** One line, with nothing in it that a terminal would obey. */
    public static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }

    /** A duration such as {@code 9 h 5 min} or {@code 4.25 s}. */
    public static String of(Duration duration) {
        StringJoiner parts = new StringJoiner(" ").setEmptyValue("0 s");
        if (duration.toHours() > 0) {
            parts.add(duration.toHours() + " h");
        }
        if (duration.toMinutesPart() > 0) {
            parts.add(duration.toMinutesPart() + " min");
        }
        long millis = duration.toMillis() % 60_000;
        if (millis > 0) {
            parts.add(millis % 1000 == 0 ? millis / 1000 + " s" : millis / 1000.0 + " s");
        }
        return parts.toString();
    }
}
