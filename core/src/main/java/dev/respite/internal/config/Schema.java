package dev.respite.internal.config;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The keys that a type takes, and the errors for those that it does not. Core's binder and Spring Boot's share it. */
public final class Schema {
    private Schema() {}

    /**
     * Turns down a key that nothing would read.
     *
     * @param at the key that has this type
     * @param path the rest of the key, in which a number is a place in a list
     */
    public static void check(Key at, Type type, List<String> path) {
        if (path.isEmpty()) {
            return;
        }
        String next = path.get(0);
        List<String> rest = path.subList(1, path.size());
        Class<?> raw = raw(type);
        if (raw == Map.class) {
            // In a map of plain values, the dots belong to the entry's name.
            if (element(type) != String.class) {
                check(at.dot(next), element(type), rest);
            }
        } else if (raw == List.class || raw.isArray()) {
            if (!next.matches("\\d{1,9}")) {
                throw at.invalid("It must be a list: start each entry with '- '");
            }
            check(at.index(Integer.parseInt(next)), element(type), rest);
        } else {
            Map<String, Type> keys = keys(raw);
            String problem = keys.isEmpty()
                    ? "Unknown key. '" + at.name() + "' takes a single value"
                    : "Unknown key. Valid keys: " + String.join(", ", keys.keySet());
            Type member = Spelling.find(keys.keySet(), next)
                    .map(keys::get)
                    .orElseThrow(() -> at.dot(next).invalid(problem));
            check(at.dot(next), member, rest);
        }
    }

    /** What to write for a type, in place of a value that could not be read as one. */
    public static String expected(Class<?> type) {
        if (type.isEnum()) {
            return "Valid values: "
                    + Arrays.stream(type.getEnumConstants())
                            .map(value ->
                                    value.toString().toLowerCase(Locale.ROOT).replace('_', '-'))
                            .collect(Collectors.joining(", "));
        }
        if (type == Boolean.class || type == boolean.class) {
            return "Valid values: true, false";
        }
        if (Number.class.isAssignableFrom(type)) {
            return "It must be a whole number";
        }
        return type.isRecord()
                ? "It takes keys, not a value. Valid keys: "
                        + String.join(", ", keys(type).keySet())
                : "It takes entries of the form 'name: value'";
    }

    /** A record's components, or the setters of one of Resilience4j's property classes. */
    static Map<String, Type> keys(Class<?> type) {
        if (type.isRecord()) {
            Map<String, Type> keys = new LinkedHashMap<>();
            for (RecordComponent part : type.getRecordComponents()) {
                keys.put(dashed(part.getName()), part.getGenericType());
            }
            return keys;
        }
        Map<String, Type> keys = new TreeMap<>();
        for (Method method : type.getMethods()) {
            if (method.getName().matches("set[A-Z].*") && method.getParameterCount() == 1) {
                keys.put(dashed(method.getName().substring(3)), method.getGenericParameterTypes()[0]);
            }
        }
        return keys;
    }

    static Class<?> raw(Type type) {
        if (type instanceof GenericArrayType array) {
            return raw(array.getGenericComponentType()).arrayType();
        }
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    /** The type of a map's values, or of the entries of a list or an array. */
    static Type element(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return arguments[arguments.length - 1];
        }
        return raw(type).getComponentType();
    }

    private static String dashed(String name) {
        return name.replaceAll("(?<=.)(?=[A-Z])", "-").toLowerCase(Locale.ROOT);
    }
}
