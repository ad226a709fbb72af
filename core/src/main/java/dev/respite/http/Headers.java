package dev.respite.http;

import java.util.AbstractMap;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A reply's headers by lower-case name. Most of those that rules ask for are absent, which one bit test shows. */
final class Headers extends AbstractMap<String, String> {
    private final HashMap<String, String> byName = new HashMap<>();

    /** One bit for the hash of each name. */
    private final long names;

    Headers(Map<String, ? extends Collection<String>> lines) {
        lines.forEach(this::add);
        long bits = 0;
        for (String name : byName.keySet()) {
            bits |= 1L << name.hashCode();
        }
        names = bits;
    }

    /** {@code HttpURLConnection} files the status line under a null name. */
    private void add(@Nullable String name, @Nullable Collection<String> values) {
        if (name != null && values != null && !values.isEmpty()) {
            String value = values.size() == 1 ? values.iterator().next() : String.join(", ", values);
            if (value != null) {
                byName.merge(name.strip().toLowerCase(Locale.ROOT), value.strip(), (a, b) -> a + ", " + b);
            }
        }
    }

    @Override
    public @Nullable String get(@Nullable Object key) {
        return key instanceof String name && (names & 1L << name.hashCode()) != 0 ? byName.get(name) : null;
    }

    @Override
    public String getOrDefault(@Nullable Object key, String absent) {
        String value = get(key);
        return value == null ? absent : value;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return get(key) != null;
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
        return Collections.unmodifiableMap(byName).entrySet();
    }
}
