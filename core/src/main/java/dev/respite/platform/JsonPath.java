package dev.respite.platform;

import dev.respite.http.Times;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A place in a JSON body that some rule reads. Paths are interned in one tree, so that a single pass over a body can
 * keep these values and skip the rest.
 */
final class JsonPath {
    static final JsonPath ROOT = new JsonPath(0);

    private final Map<String, JsonPath> children = new ConcurrentHashMap<>();
    private final long seed;
    private volatile boolean wanted;

    private JsonPath(long seed) {
        this.seed = seed;
    }

    static JsonPath of(String dotted) {
        JsonPath path = ROOT;
        for (String name : dotted.split("\\.", -1)) {
            if (name.isBlank() || name.contains("[") || name.equals("$")) {
                throw new IllegalArgumentException("'" + dotted + "' is not a JSON path. Join field names with dots,"
                        + " as in error.code; arrays are searched without an index");
            }
            long seed = path.seed * 31 + name.hashCode();
            path = path.children.computeIfAbsent(name.strip(), unused -> new JsonPath(seed));
        }
        path.wanted = true;
        return path;
    }

    /** One bit that stands for this path having any value. */
    long clue() {
        return clue(0);
    }

    /** One bit that stands for this value here. Values that a rule would take as equal give the same bit. */
    long clue(String text) {
        double number = Times.number(text);
        if (!Double.isNaN(number)) {
            return clue(Double.hashCode(number) + 1);
        }
        char last = text.isEmpty() ? 0 : text.charAt(text.length() - 1);
        return clue(text.length() * 131 + (last < 128 ? last | 0x20 : 0));
    }

    private long clue(int key) {
        return 1L << (((seed + key) * 0x9e3779b97f4a7c15L) >>> 58);
    }

    @Nullable
    JsonPath child(String name) {
        return children.get(name);
    }

    boolean isWanted() {
        return wanted;
    }
}
