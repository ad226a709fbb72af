package dev.respite.internal.parse;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The places in a body that one platform's rules read, as a tree, so that a single pass can skip all the rest. */
public final class JsonPaths {
    private final Map<String, JsonPaths> children = new HashMap<>();
    private @Nullable String dotted;

    private JsonPaths() {}

    public static JsonPaths of(Collection<String> dottedPaths) {
        JsonPaths root = new JsonPaths();
        for (String path : dottedPaths) {
            JsonPaths node = root;
            for (String name : path.split("\\.", -1)) {
                node = node.children.computeIfAbsent(name, absent -> new JsonPaths());
            }
            node.dotted = path;
        }
        return root;
    }

    @Nullable
    JsonPaths child(String name) {
        return children.get(name);
    }

    /** The whole path, or null if no rule reads the value here. */
    @Nullable
    String dotted() {
        return dotted;
    }
}
