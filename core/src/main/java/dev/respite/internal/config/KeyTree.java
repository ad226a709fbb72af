package dev.respite.internal.config;

import dev.respite.config.InvalidConfigException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Nested keys and their values, however the file spelt them: {@code a.b: 1} is the same as {@code A: {b: 1}}. */
final class KeyTree {
    /** One part of {@code rules[0].id}. Brackets keep the dots of a name, as in Spring Boot. */
    private static final Pattern PART = Pattern.compile("\\[([^]]*)]|[^.\\[]+");

    private static final int MAX_DEPTH = 50;

    /** As it was first spelt. */
    final String name;

    @Nullable
    String value;

    private final Map<String, KeyTree> children = new LinkedHashMap<>();

    KeyTree(String name) {
        this.name = name;
    }

    /** Lays parsed YAML over this tree. Maps are merged, and a list or a value replaces the one before it. */
    void merge(@Nullable Object parsed) {
        merge(parsed, 0);
    }

    private void merge(@Nullable Object parsed, int depth) {
        if (depth > MAX_DEPTH) {
            throw new InvalidConfigException("The key '" + name + "' contains itself, or is nested too deeply");
        }
        if (parsed instanceof Map<?, ?> map) {
            value = null;
            map.forEach((key, child) -> descend(String.valueOf(key)).merge(child, depth + 1));
            return;
        }
        children.clear();
        value = parsed == null || parsed instanceof List ? null : parsed.toString();
        if (parsed instanceof List<?> list) {
            list.forEach(entry -> child(String.valueOf(children.size())).merge(entry, depth + 1));
        }
    }

    private KeyTree descend(String key) {
        KeyTree tree = this;
        for (var part : PART.matcher(key).results().toList()) {
            tree = tree.child(part.group(1) == null ? part.group().strip() : part.group(1));
        }
        return tree;
    }

    /** The child of this name in any spelling, which is added if there is none. */
    KeyTree child(String name) {
        return children.computeIfAbsent(Spelling.uniform(name), absent -> new KeyTree(name));
    }

    void remove(String name) {
        children.remove(Spelling.uniform(name));
    }

    List<KeyTree> children() {
        return List.copyOf(children.values());
    }

    boolean isEmpty() {
        return value == null && children.isEmpty();
    }

    /** Every key that has no keys under it, by its path from here. */
    Map<List<String>, KeyTree> leaves() {
        Map<List<String>, KeyTree> leaves = new LinkedHashMap<>();
        for (KeyTree child : children.values()) {
            if (child.children.isEmpty()) {
                leaves.put(List.of(child.name), child);
            }
            child.leaves().forEach((rest, leaf) -> {
                List<String> path = new ArrayList<>(rest);
                path.add(0, child.name);
                leaves.put(path, leaf);
            });
        }
        return leaves;
    }
}
