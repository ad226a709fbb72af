package dev.respite.http;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a client's header lines into one value for each lower-case name. */
final class Headers {
    private Headers() {}

    static Map<String, String> byName(Map<String, ? extends Collection<String>> lines) {
        Map<String, String> byName = new HashMap<>();
        lines.forEach((name, values) -> add(byName, name, values));
        return Collections.unmodifiableMap(byName);
    }

    /** {@code HttpURLConnection} files the status line under a null name. */
    private static void add(Map<String, String> byName, @Nullable String name, @Nullable Collection<String> values) {
        if (name != null && values != null && !values.isEmpty()) {
            String value = values.size() == 1 ? values.iterator().next() : String.join(", ", values);
            if (value != null) {
                byName.merge(name.strip().toLowerCase(Locale.ROOT), value.strip(), (a, b) -> a + ", " + b);
            }
        }
    }
}
