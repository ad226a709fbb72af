package dev.respite.internal.rules;

import dev.respite.internal.parse.Times;
import dev.respite.internal.parse.Tokens;
import dev.respite.internal.parse.Uris;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pattern that picks out calls, and names their route. docs/rules.md describes the syntax. */
public final class RoutePattern {
    /** What stands for an id in a route's name. */
    static final String ID = ":id";

    private static final Pattern DIGEST = Pattern.compile("#[0-9a-f]{24}");
    private static final Pattern SYNTAX = Pattern.compile("(?:([A-Za-z]+)\\s+)?(/[^\\s?]*)");
    private static final Pattern NAME_WITH_DIGIT =
            Pattern.compile("[vV]\\d{1,2}(\\.\\d{1,2})?([a-z]+\\d?)?|oauth2|i18n[A-Za-z]+|[a-z][A-Za-z]+V\\d");
    private static final int MAX_NAME = 64;
    private static final int MAX_SEGMENTS = 16;

    private static final RoutePattern ANY = new RoutePattern("/**");

    private final String method;
    private final List<String> parts;

    /** Whether the last part stands for any number of segments, and how many parts stand for one each. */
    private final boolean open;

    private final int fixed;

    /** Where the parts are that a path must spell out, from the last, since routes differ most at their ends. */
    private final int[] literals;

    RoutePattern(String pattern) {
        Matcher syntax = SYNTAX.matcher(pattern.strip());
        int rest = pattern.indexOf("**");
        if (!syntax.matches()
                || (rest >= 0 && !pattern.substring(rest - 1).strip().equals("/**"))) {
            throw new IllegalArgumentException(
                    "'" + pattern + "' is not a route. Write it as POST /items/:id, or /items/** for all below it");
        }
        method = syntax.group(1) == null ? "" : syntax.group(1).toUpperCase(Locale.ROOT);
        parts = Arrays.stream(syntax.group(2).split("/", -1))
                .filter(part -> !part.isEmpty())
                .toList();
        open = !parts.isEmpty() && List.of("**", "{secret...}").contains(parts.getLast());
        fixed = open ? parts.size() - 1 : parts.size();
        literals = IntStream.iterate(fixed - 1, i -> i >= 0, i -> i - 1)
                .filter(i -> "*:{".indexOf(parts.get(i).charAt(0)) < 0)
                .toArray();
    }

    public static List<RoutePattern> all(String... patterns) {
        return Arrays.stream(patterns).map(RoutePattern::new).toList();
    }

    public static Predicate<Address> anyOf(String... patterns) {
        List<RoutePattern> all = all(patterns);
        return address -> first(address, all) != null;
    }

    /** The call's route by the first pattern that fits, or else with whatever looks like an id replaced. */
    public static String name(Address address, List<RoutePattern> patterns) {
        RoutePattern pattern = first(address, patterns);
        return (pattern == null ? ANY : pattern).name(address);
    }

    static @Nullable RoutePattern first(Address address, List<RoutePattern> patterns) {
        for (RoutePattern pattern : patterns) {
            if (pattern.matches(address)) {
                return pattern;
            }
        }
        return null;
    }

    /** The segment that the first fitting pattern calls {@code :name} or <code>{name}</code>, decoded. */
    static @Nullable String valueOf(String name, Address address, List<RoutePattern> patterns) {
        RoutePattern pattern = first(address, patterns);
        int index = pattern == null
                ? -1
                : Math.max(pattern.parts.indexOf(':' + name), pattern.parts.indexOf('{' + name + '}'));
        return index < 0 ? null : Uris.decode(address.segment(index));
    }

    /** Whether a typed path has a placeholder where this pattern counts by the value. */
    boolean lacksValue(Address address) {
        return IntStream.range(0, fixed)
                .anyMatch(i -> parts.get(i).startsWith("{")
                        && ":{*".indexOf(address.segment(i).charAt(0)) >= 0);
    }

    /** A secret as it stands in a name. No URL's path has a {@code #}, so one that does is a name that an operator copied. */
    public static String digest(String secret) {
        return DIGEST.matcher(secret).matches() ? secret : '#' + Tokens.digest(secret);
    }

    private boolean matches(Address address) {
        int size = address.segments().size();
        if ((open ? size < fixed : size != fixed) || !(method.isEmpty() || method.equals(address.method()))) {
            return false;
        }
        for (int i : literals) {
            if (!parts.get(i).equalsIgnoreCase(address.segment(i))) {
                return false;
            }
        }
        return true;
    }

    private String name(Address address) {
        StringBuilder name = new StringBuilder(64).append(address.method()).append(' ');
        List<String> segments = address.segments();
        for (int i = 0; i < Math.min(segments.size(), MAX_SEGMENTS); i++) {
            String part = parts.get(Math.min(i, parts.size() - 1));
            String segment = segments.get(i);
            name.append('/');
            if (part.equals("{secret...}")) {
                return name.append(digest(String.join("/", segments.subList(i, segments.size()))))
                        .toString();
            } else if (part.equals("{secret}")) {
                name.append(digest(segment));
            } else if (part.startsWith("{")) {
                name.append(segment, 0, Math.min(segment.length(), MAX_NAME));
            } else if (part.startsWith("*")) {
                name.append(isName(segment, i) ? segment : ID);
            } else {
                name.append(part);
            }
        }
        return (segments.isEmpty() ? name.append('/') : name).toString();
    }

    /** Names are words in snake, kebab or camel case, and versions. Anything else may be an id or a token. */
    private static boolean isName(String segment, int index) {
        if (segment.length() > MAX_NAME || segment.startsWith(":")) {
            return false;
        }
        boolean afterCapital = false;
        int colons = 0;
        for (int i = 0; i < segment.length(); i++) {
            char c = segment.charAt(i);
            if (c >= '0' && c <= '9') {
                return i > 0
                        ? NAME_WITH_DIGIT.matcher(segment).matches()
                        : index == 0 && segment.length() <= 4 && Times.number(segment) < 100;
            }
            boolean capital = c >= 'A' && c <= 'Z';
            boolean plain = (c >= 'a' && c <= 'z') || c == '_' || c == '-' || c == '.' || (c == ':' && colons++ == 0);
            if (capital ? afterCapital : !plain) {
                return segment.equals("@me");
            }
            afterCapital = capital;
        }
        return true;
    }
}
