package dev.respite.internal.parse;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the times in a reply as epoch milliseconds on our own clock. A time that is zero, past, malformed or more than
 * 35 days away comes back as {@link #NONE}.
 */
public final class Times {
    /** No usable time. */
    public static final long NONE = 0;

    /** The longest wait that is believed, in milliseconds. */
    public static final long HORIZON = 35 * 86_400_000L;

    /** A {@code Date} header is rounded down and takes time to arrive, so it cannot show a smaller difference. */
    public static final long TOLERATED_SKEW = 2_000;

    private static final int MAX_LENGTH = 512;
    private static final Pattern AMOUNT = Pattern.compile(
            "\\s*(\\d{1,12}(?:\\.\\d+)?)\\s*(ms|milliseconds?|(?:s|sec|second|m|min|minute|h|hr|hour)s?)(?![a-z])");

    private Times() {}

    /** A plain decimal of ASCII digits, or NaN. {@code Double.parseDouble} also takes {@code 1e3} and {@code 30d}. */
    public static double number(String text) {
        long digits = 0;
        long scale = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '.' && scale == 0 && i > 0) {
                scale = 1;
            } else if (c < '0' || c > '9' || (scale == 0 && i >= 17)) {
                return Double.NaN;
            } else if (i < 18) {
                digits = digits * 10 + (c - '0');
                scale *= 10;
            }
        }
        return text.isEmpty() ? Double.NaN : scale <= 1 ? digits : (double) digits / scale;
    }

    /** The end of a wait that starts now. */
    public static long after(double millis, long now) {
        return millis > 0 && millis <= HORIZON ? now + (long) Math.ceil(millis) : NONE;
    }

    /** An instant on the server's clock, moved to ours. */
    public static long at(double serverMillis, long now, long skew) {
        long corrected = after(serverMillis - skew - now, now);
        // A Date header that is months out is the likelier fault than the clock of a machine that speaks TLS.
        return corrected == NONE && Math.abs(skew) > HORIZON ? after(serverMillis - now, now) : corrected;
    }

    /** An HTTP date, an ISO 8601 instant or a Unix time in seconds or milliseconds, as epoch milliseconds; or NaN. */
    public static double instant(String text, long now) {
        double number = number(text);
        if (!Double.isNaN(number)) {
            return number < 1e11 ? number * 1000 : number;
        }
        return text.length() > MAX_LENGTH ? Double.NaN : HttpDate.parse(text, now);
    }

    /** The server's clock when it replied, by {@code Date} and {@code Age} and so rounded down; or NaN. */
    public static double serverTime(Map<String, String> headers, long now) {
        String date = headers.get("date");
        if (date == null || date.length() > MAX_LENGTH) {
            return Double.NaN;
        }
        double age = number(headers.getOrDefault("age", "")) * 1000;
        return HttpDate.parse(date, now) + (age <= HORIZON ? age : 0);
    }

    /** How far the server's clock is ahead of ours; zero within two seconds. */
    public static long skew(Map<String, String> headers, long now) {
        double skew = serverTime(headers, now) - now;
        return Math.abs(skew) > TOLERATED_SKEW ? (long) skew : 0;
    }

    /** The latest usable time in {@code Retry-After}. */
    public static long retryAfter(Map<String, String> headers, long now) {
        String value = headers.get("retry-after");
        if (value == null || value.length() > MAX_LENGTH) {
            return NONE;
        }
        long plain = after(number(value) * 1000, now);
        if (plain != NONE) {
            return plain;
        }
        long skew = skew(headers, now);
        long latest = NONE;
        // Dates go first, since they hold commas and numbers of their own.
        Matcher date = HttpDate.ANY.matcher(value);
        while (date.find()) {
            latest = Math.max(latest, at(HttpDate.parse(date.group(), now), now, skew));
        }
        for (String part : date.replaceAll(",").split(",", -1)) {
            String member = part.replace('"', ' ').strip();
            long wait = after(duration(member), now);
            latest = Math.max(latest, wait != NONE ? wait : at(instant(member, now), now, skew));
        }
        return latest;
    }

    /** Milliseconds in a number of seconds, or in amounts with units such as {@code 1m30s}; or NaN. */
    private static double duration(String text) {
        Matcher amount = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
        double millis = 0;
        while (amount.lookingAt()) {
            millis += number(amount.group(1)) * unit(amount.group(2));
            if (amount.end() == amount.regionEnd()) {
                return millis;
            }
            amount.region(amount.end(), amount.regionEnd());
        }
        return number(text) * 1000;
    }

    /**
     * The first amount with a unit in a sentence such as "try again in 9 minutes", in milliseconds; or NaN.
     *
     * @param truncated whether the server drops the fraction, so that one more unit must pass
     */
    public static double durationIn(String sentence, boolean truncated) {
        Matcher amount = AMOUNT.matcher(
                sentence.substring(0, Math.min(sentence.length(), MAX_LENGTH)).toLowerCase(Locale.ROOT));
        return amount.find() ? (number(amount.group(1)) + (truncated ? 1 : 0)) * unit(amount.group(2)) : Double.NaN;
    }

    private static long unit(String name) {
        if (name.equals("ms") || name.startsWith("milli")) {
            return 1;
        }
        return switch (name.charAt(0)) {
            case 's' -> 1_000;
            case 'm' -> 60_000;
            default -> 3_600_000;
        };
    }
}
