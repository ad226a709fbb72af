package dev.respite.internal.rules;

import dev.respite.internal.parse.Times;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A header or a JSON field of a reply. Its value makes a {@link Condition} or a {@link EndTime}. Text ignores case. */
public final class ReplyField {
    private static final Pattern HEADER_NAME = Pattern.compile("[a-z0-9_.-]+");
    private static final Pattern PATH = Pattern.compile("(?!\\$\\.)[^.\\[]+(\\.[^.\\[]+)*");
    private static final int MAX_SEARCHED = 1024;

    /** The header's name in lower case, or empty for a JSON field. */
    final String header;

    /** The dotted path, or null for a header. */
    final @Nullable String path;

    private final Function<Exchange, String> lowerCase = this::joinInLowerCase;

    private ReplyField(String header, @Nullable String path) {
        this.header = header;
        this.path = path;
    }

    public static ReplyField header(String name) {
        String lower = name.strip().toLowerCase(Locale.ROOT);
        if (!HEADER_NAME.matcher(lower).matches()) {
            throw new IllegalArgumentException("'" + name + "' is not a header name");
        }
        return new ReplyField(lower, null);
    }

    /** A field by its dotted path. Arrays are searched, so {@code errors.code} is the code of any of the errors. */
    public static ReplyField json(String path) {
        if (!PATH.matcher(path.strip()).matches()) {
            throw new IllegalArgumentException("'" + path + "' is not a JSON path. Join field names with dots,"
                    + " as in error.code; arrays are searched without an index");
        }
        return new ReplyField("", path.strip());
    }

    static List<ReplyField> both(List<ReplyField> some, List<ReplyField> others) {
        return Stream.concat(some.stream(), others.stream()).distinct().toList();
    }

    public Condition isPresent() {
        return new Condition(x -> text(x) != null, this);
    }

    /** The value is one of these words. */
    public Condition is(String... words) {
        String[] accepted = Arrays.stream(words).map(String::strip).toArray(String[]::new);
        return satisfies(text -> {
            for (String word : accepted) {
                if (word.equalsIgnoreCase(text)) {
                    return true;
                }
            }
            return false;
        });
    }

    /** The value is one of these numbers, however it is written: {@code 0}, {@code 0.0} or {@code "0"}. */
    public Condition is(long... numbers) {
        long[] accepted = numbers.clone();
        return satisfies(text -> {
            double value = signed(text);
            for (long number : accepted) {
                if (number == value) {
                    return true;
                }
            }
            return false;
        });
    }

    public Condition isAbove(long number) {
        return satisfies(text -> signed(text) > number);
    }

    public Condition contains(String words) {
        String lower = words.toLowerCase(Locale.ROOT);
        return inLowerCase(text -> text.contains(lower));
    }

    /** A test of the start of all its values together, in lower case. */
    public Condition inLowerCase(Predicate<String> test) {
        return new Condition(x -> test.test(x.once(lowerCase)), this);
    }

    public Condition endsWith(String ending) {
        return satisfies(text -> text.endsWith(ending));
    }

    /** The value is a wait from now, in this unit. */
    public EndTime in(ChronoUnit unit) {
        double millis = unit.getDuration().toNanos() / 1e6;
        return new EndTime(EndTime.Origin.REPLY, (x, slack) -> Times.after(number(x) * millis + slack, x.now()), this);
    }

    /** The value is an instant: a Unix time in seconds or milliseconds, an HTTP date, or ISO 8601. */
    public EndTime instant() {
        return new EndTime(
                EndTime.Origin.EPOCH,
                (x, slack) -> {
                    String text = text(x);
                    return text == null ? Times.NONE : x.at(Times.instant(text, x.now()) + slack);
                },
                this);
    }

    /** The value is a sentence that names the wait, such as "try again in 9 minutes". */
    public EndTime inWords(boolean truncated) {
        return EndTime.stated(x -> Times.after(Times.durationIn(x.once(lowerCase), truncated), x.now()), this);
    }

    private static double signed(String text) {
        return text.startsWith("-") ? -Times.number(text.substring(1)) : Times.number(text);
    }

    /** One of its values passes a test. */
    public Condition satisfies(Predicate<String> test) {
        return new Condition(
                x -> {
                    for (String value : values(x)) {
                        if (test.test(value)) {
                            return true;
                        }
                    }
                    return false;
                },
                this);
    }

    private List<String> values(Exchange x) {
        if (path != null) {
            return x.json().at(path);
        }
        String value = x.header(header);
        return value == null ? List.of() : List.of(value);
    }

    /** Its first value. */
    public @Nullable String text(Exchange x) {
        if (path == null) {
            return x.header(header);
        }
        List<String> values = values(x);
        return values.isEmpty() ? null : values.get(0);
    }

    /** The value as a number, or NaN. */
    public double number(Exchange x) {
        String text = text(x);
        return text == null ? Double.NaN : Times.number(text);
    }

    private String joinInLowerCase(Exchange x) {
        String all = String.join("\n", values(x));
        return all.substring(0, Math.min(all.length(), MAX_SEARCHED)).toLowerCase(Locale.ROOT);
    }
}
