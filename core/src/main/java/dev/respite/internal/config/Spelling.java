package dev.respite.internal.config;

import dev.respite.internal.rules.Names;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads names and durations as people write them. */
public final class Spelling {
    private static final Pattern TERM = Pattern.compile("\\G(\\d{1,12}(?:\\.\\d{1,9})?)\\s*([a-z]+)\\s*");
    private static final Map<ChronoUnit, Pattern> UNITS = Map.of(
            ChronoUnit.MILLIS, Pattern.compile("ms|millis|milliseconds?"),
            ChronoUnit.SECONDS, Pattern.compile("s|secs?|seconds?"),
            ChronoUnit.MINUTES, Pattern.compile("m|mins?|minutes?"),
            ChronoUnit.HOURS, Pattern.compile("h|hrs?|hours?"),
            ChronoUnit.DAYS, Pattern.compile("d|days?"));

    private Spelling() {}

    /** A name without its letter case, hyphens and underscores. */
    public static String uniform(String name) {
        return Names.uniform(name);
    }

    public static Optional<String> find(Collection<String> names, String wanted) {
        return names.stream().filter(name -> Names.same(name, wanted)).findFirst();
    }

    /**
     * Boot binds {@code x-prod} from a file and {@code XPROD} from the environment as two entries. The file comes last,
     * and its spelling is the one that the application's code uses.
     */
    public static <T> Map<String, T> distinct(@Nullable Map<String, T> entries) {
        if (entries == null) {
            return Map.of();
        }
        Map<String, T> distinct = new LinkedHashMap<>();
        entries.forEach((name, value) -> {
            find(distinct.keySet(), name).ifPresent(distinct::remove);
            distinct.put(name, value);
        });
        return Collections.unmodifiableMap(distinct);
    }

    /** Unlike Boot, which takes a bare 30 for milliseconds, it asks for a unit. */
    public static Duration duration(String text) {
        String clean = text.strip().toLowerCase(Locale.ROOT);
        try {
            return clean.startsWith("p") ? Duration.parse(clean) : clean.equals("0") ? Duration.ZERO : sum(clean);
        } catch (DateTimeException | ArithmeticException | IllegalArgumentException e) {
            throw new IllegalArgumentException("'" + text
                    + "' is not a duration. Write a number with its unit, such as 500ms, 30s, 15m, 2h or 1d");
        }
    }

    private static Duration sum(String text) {
        Duration sum = Duration.ZERO;
        Matcher term = TERM.matcher(text);
        int end = -1;
        while (term.find()) {
            ChronoUnit unit = UNITS.entrySet().stream()
                    .filter(entry -> entry.getValue().matcher(term.group(2)).matches())
                    .findAny()
                    .orElseThrow(IllegalArgumentException::new)
                    .getKey();
            BigDecimal millis = BigDecimal.valueOf(unit.getDuration().toMillis());
            sum = sum.plusMillis(new BigDecimal(term.group(1))
                    .multiply(millis)
                    .toBigInteger()
                    .longValueExact());
            end = term.end();
        }
        if (end != text.length()) {
            throw new IllegalArgumentException();
        }
        return sum;
    }
}
