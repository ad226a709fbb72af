package dev.respite.internal.rules;

import java.util.Collection;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names of platforms, rules, groups and budgets. Case, and the choice of hyphen or underscore, do not matter. */
public final class Names {
    private static final Pattern VALID = Pattern.compile("[a-z0-9][a-z0-9.-]{0,63}");
    private static final Pattern SEPARATOR = Pattern.compile("[-_\\s]");

    private Names() {}

    public static String check(String what, String name) {
        String clean = name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        if (!VALID.matcher(clean).matches()) {
            throw new IllegalArgumentException(
                    "'" + name + "' is not a " + what + ". Use up to 64 letters, digits, dots and hyphens");
        }
        return clean;
    }

    /** A name without its letter case, hyphens and underscores. */
    public static String uniform(String name) {
        return SEPARATOR.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    public static boolean same(String one, String other) {
        return uniform(one).equals(uniform(other));
    }

    public static <T> T find(String what, String name, Collection<T> known, Function<T, String> nameOf) {
        return known.stream()
                .filter(item -> same(nameOf.apply(item), name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Unknown " + what + " '" + name + "'. Valid values: "
                        + (known.isEmpty() ? "none" : known.stream().map(nameOf).collect(Collectors.joining(", ")))));
    }
}
