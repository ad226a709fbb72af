package dev.respite.platform;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A place in a JSON body that some rule reads. Paths are interned in one tree, so that a single pass over a body can
 * keep these values and skip the rest.
 */
final class JsonPath {
    static final JsonPath ROOT = new JsonPath();

    private final Map<String, JsonPath> children = new ConcurrentHashMap<>();
    private volatile boolean wanted;

    private JsonPath() {}

    static JsonPath of(String dotted) {
        JsonPath path = ROOT;
        for (String name : dotted.split("\\.", -1)) {
            if (name.isBlank() || name.contains("[") || name.equals("$")) {
                throw new IllegalArgumentException("'" + dotted + "' is not a JSON path. Join field names with dots,"
                        + " as in error.code; arrays are searched without an index");
            }
            path = path.children.computeIfAbsent(name.strip(), unused -> new JsonPath());
        }
        path.wanted = true;
        return path;
    }

    @Nullable
    JsonPath child(String name) {
        return children.get(name);
    }

    boolean isWanted() {
        return wanted;
    }
}
