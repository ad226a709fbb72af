package dev.respite.platform;

import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The places in a body that one platform's rules read, as a tree, so that a single pass can skip all the rest. */
final class JsonPath {
    private final String name;
    private final int hash;
    private JsonPath[] children = {};
    private String dotted = "";
    private long wanted;

    private JsonPath(String name) {
        // Jackson interns field names, so they mostly compare by identity.
        this.name = name.intern();
        this.hash = name.hashCode();
    }

    static JsonPath treeOf(Collection<Field> fields) {
        JsonPath root = new JsonPath("");
        for (Field field : fields) {
            if (field.path != null) {
                JsonPath node = root;
                for (String name : field.path.split("\\.", -1)) {
                    node = node.grow(name);
                }
                node.dotted = field.path;
                node.wanted |= field.wanted;
            }
        }
        return root;
    }

    private JsonPath grow(String childName) {
        JsonPath child = child(childName);
        if (child == null) {
            children = Arrays.copyOf(children, children.length + 1);
            children[children.length - 1] = child = new JsonPath(childName);
        }
        return child;
    }

    @Nullable
    JsonPath child(String childName) {
        int childHash = childName.hashCode();
        for (JsonPath child : children) {
            if (child.hash == childHash && child.name.equals(childName)) {
                return child;
            }
        }
        return null;
    }

    /** The whole path, if a rule reads the value here. */
    String dotted() {
        return dotted;
    }

    /** The {@link Clues} of the values that rules look for here; 0 if they read none. */
    long wanted() {
        return wanted;
    }
}
