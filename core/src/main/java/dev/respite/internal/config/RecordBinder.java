package dev.respite.internal.config;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills records from a {@link KeyTree}, where there is no Spring Boot to do it. It reads values as Boot does. */
final class RecordBinder {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^:{}]+)(?::([^{}]*))?}");

    private RecordBinder() {}

    static <T extends Record> T bind(Key key, Class<T> type, KeyTree tree) {
        tree.leaves().keySet().forEach(path -> Schema.check(key, type, path));
        return type.cast(record(key, type, tree));
    }

    private static @Nullable Object read(Key key, Type type, KeyTree tree) {
        Class<?> raw = Schema.raw(type);
        if (tree.isEmpty()) {
            return raw == boolean.class ? false : null;
        }
        if (tree.value != null) {
            return value(key, type, resolve(key, tree.value));
        }
        if (raw == List.class) {
            List<Object> list = new ArrayList<>();
            for (KeyTree entry : tree.children()) {
                Key at = key.index(list.size());
                list.add(at.require(read(at, Schema.element(type), entry), "the entry a value, or remove it"));
            }
            return list;
        }
        return raw == Map.class ? map(key, Schema.element(type), tree) : record(key, raw, tree);
    }

    private static Map<String, Object> map(Key key, Type valueType, KeyTree tree) {
        Map<String, KeyTree> entries = new LinkedHashMap<>();
        if (valueType == String.class) {
            tree.leaves().forEach((path, leaf) -> entries.put(String.join(".", path), leaf));
        } else {
            tree.children().forEach(child -> entries.put(child.name, child));
        }
        Map<String, Object> map = new LinkedHashMap<>();
        entries.forEach((name, entry) -> map.put(
                name, key.dot(name).require(read(key.dot(name), valueType, entry), "it a value, or remove it")));
        return map;
    }

    private static Object record(Key key, Class<?> type, KeyTree tree) {
        List<@Nullable Object> values = new ArrayList<>();
        Schema.keys(type).forEach((name, part) -> values.add(read(key.dot(name), part, tree.child(name))));
        try {
            return type.getConstructors()[0].newInstance(values.toArray());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot make a " + type, e);
        }
    }

    private static Object value(Key key, Type type, String text) {
        Class<?> raw = Schema.raw(type);
        if (raw == String.class) {
            return text;
        }
        if (raw == Duration.class) {
            return key.check(() -> Spelling.duration(text));
        }
        if (raw == List.class) {
            return Arrays.stream(text.split(","))
                    .filter(entry -> !entry.isBlank())
                    .map(entry -> value(key, Schema.element(type), entry.strip()))
                    .toList();
        }
        Object value = raw.isEnum()
                ? constant(raw, text)
                : raw == Boolean.class || raw == boolean.class ? truth(text) : number(raw, text);
        if (value == null) {
            throw key.invalid(Schema.expected(raw));
        }
        return value;
    }

    private static @Nullable Object constant(Class<?> type, String text) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> Spelling.uniform(constant.toString()).equals(Spelling.uniform(text)))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Boolean truth(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> null;
        };
    }

    private static @Nullable Number number(Class<?> type, String text) {
        try {
            if (type == Integer.class) {
                return Integer.valueOf(text.strip());
            }
            return type == Long.class ? Long.valueOf(text.strip()) : null;
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** Replaces {@code ${NAME}} and {@code ${NAME:default}} with a system property or an environment variable. */
    private static String resolve(Key key, String text) {
        return PLACEHOLDER.matcher(text).replaceAll(found -> {
            String name = found.group(1);
            String value = System.getProperty(name, System.getenv().getOrDefault(name, found.group(2)));
            return Matcher.quoteReplacement(key.require(value, "a value to the variable " + name));
        });
    }
}
