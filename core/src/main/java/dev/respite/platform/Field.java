package dev.respite.platform;

import dev.respite.http.Times;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A header or a JSON field of a reply. Its value makes a {@link Signal} or a {@link Timing}. Text ignores case. */
public final class Field {
    private static final Pattern HEADER_NAME = Pattern.compile("[a-z0-9_.-]+");
    private static final Pattern PATH = Pattern.compile("(?!\\$\\.)[^.\\[]+(\\.[^.\\[]+)*");
    private static final int MAX_SEARCHED = 1024;

    /** The header's name in lower case, or empty for a JSON field. */
    final String header;

    /** The dotted path, or null for a header. */
    final @Nullable String path;

    /** A body's value is kept if it has one of these {@link Clues}. */
    final long wanted;

    private final Function<Exchange, String> lowerCase = this::joinInLowerCase;

    private Field(String header, @Nullable String path, long wanted) {
        this.header = header;
        this.path = path;
        this.wanted = wanted;
    }

    public static Field header(String name) {
        String lower = name.strip().toLowerCase(Locale.ROOT);
        if (!HEADER_NAME.matcher(lower).matches()) {
            throw new IllegalArgumentException("'" + name + "' is not a header name");
        }
        return new Field(lower, null, Clues.UNKNOWN);
    }

    /** A field by its dotted path. Arrays are searched, so {@code errors.code} is the code of any of the errors. */
    public static Field json(String path) {
        if (!PATH.matcher(path.strip()).matches()) {
            throw new IllegalArgumentException("'" + path + "' is not a JSON path. Join field names with dots,"
                    + " as in error.code; arrays are searched without an index");
        }
        String clean = path.strip().intern();
        return new Field("", clean, Clues.of(clean));
    }

    static List<Field> both(List<Field> some, List<Field> others) {
        return Stream.concat(some.stream(), others.stream()).distinct().toList();
    }

    public Signal isPresent() {
        return new Signal(x -> text(x) != null, wanted, List.of(this));
    }

    /** The value is one of these words. */
    public Signal is(String... words) {
        String[] accepted = Arrays.stream(words).map(String::strip).toArray(String[]::new);
        return satisfies(clues(Arrays.stream(accepted)), text -> {
            for (String word : accepted) {
                if (Names.equalIgnoringCase(word, text)) {
                    return true;
                }
            }
            return false;
        });
    }

    /** The value is one of these numbers, however it is written: {@code 0}, {@code 0.0} or {@code "0"}. */
    public Signal is(long... numbers) {
        long[] accepted = numbers.clone();
        return satisfies(clues(Arrays.stream(accepted).mapToObj(Long::toString)), text -> {
            double value = signed(text);
            for (long number : accepted) {
                if (number == value) {
                    return true;
                }
            }
            return false;
        });
    }

    public Signal isAbove(long number) {
        return satisfies(text -> signed(text) > number);
    }

    public Signal contains(String words) {
        String lower = words.toLowerCase(Locale.ROOT);
        return inLowerCase(text -> text.contains(lower));
    }

    /** A test of the start of all its values together, in lower case. */
    Signal inLowerCase(Predicate<String> test) {
        return new Signal(x -> test.test(x.once(lowerCase)), wanted, List.of(this));
    }

    Signal endsWith(String ending) {
        return satisfies(path == null ? Clues.UNKNOWN : Clues.ofEnding(path, ending), text -> text.endsWith(ending));
    }

    /** The value is a wait from now, in this unit. */
    public Timing in(ChronoUnit unit) {
        double millis = unit.getDuration().toNanos() / 1e6;
        return new Timing(Timing.Origin.REPLY, (x, slack) -> Times.after(number(x) * millis + slack, x.now), this);
    }

    /** The value is an instant: a Unix time in seconds or milliseconds, an HTTP date, or ISO 8601. */
    public Timing instant() {
        return new Timing(
                Timing.Origin.EPOCH,
                (x, slack) -> {
                    String text = text(x);
                    return text == null ? Times.NONE : x.at(Times.instant(text, x.now) + slack);
                },
                this);
    }

    /** The value is a sentence that names the wait, such as "try again in 9 minutes". */
    Timing inWords(boolean truncated) {
        return Timing.stated(x -> Times.after(Times.durationIn(x.once(lowerCase), truncated), x.now), this);
    }

    private static double signed(String text) {
        return text.startsWith("-") ? -Times.number(text.substring(1)) : Times.number(text);
    }

    private long clues(Stream<String> values) {
        String at = path;
        return at == null
                ? Clues.UNKNOWN
                : values.mapToLong(value -> Clues.of(at, value)).reduce(0, (a, b) -> a | b);
    }

    Signal satisfies(Predicate<String> test) {
        return satisfies(wanted, test);
    }

    private Signal satisfies(long clues, Predicate<String> test) {
        if (path == null) {
            return new Signal(x -> {
                String text = x.header(header);
                return text != null && test.test(text);
            });
        }
        return new Signal(
                x -> {
                    for (Json.Value value = x.json().last(); value != null; value = value.previous()) {
                        if ((value.clues() & clues) != 0 && value.path().equals(path) && test.test(value.text())) {
                            return true;
                        }
                    }
                    return false;
                },
                clues,
                List.of(new Field(header, path, clues)));
    }

    @Nullable
    String text(Exchange x) {
        if (path == null) {
            return x.header(header);
        }
        if ((x.json().clues() & wanted) == 0) {
            return null;
        }
        String first = null;
        for (Json.Value value = x.json().last(); value != null; value = value.previous()) {
            first = value.path().equals(path) ? value.text() : first;
        }
        return first;
    }

    /** The value as a number, or NaN. */
    double number(Exchange x) {
        String text = text(x);
        return text == null ? Double.NaN : Times.number(text);
    }

    private String joinInLowerCase(Exchange x) {
        String all = path == null ? x.reply.headers().getOrDefault(header, "") : "";
        for (Json.Value value = path == null ? null : x.json().last(); value != null; value = value.previous()) {
            if (value.path().equals(path)) {
                all = all.isEmpty() ? value.text() : value.text() + '\n' + all;
            }
        }
        return all.substring(0, Math.min(all.length(), MAX_SEARCHED)).toLowerCase(Locale.ROOT);
    }
}
