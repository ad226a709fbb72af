package dev.respite.internal.config;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/**
 * The weights under {@code tenant-weights}. An id is matched by its letters and digits alone, since Spring Boot drops
 * other characters from a key, and an environment variable loses its letter case too.
 */
final class TenantWeights implements ToDoubleFunction<String> {
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,9}(\\.\\d{1,9})?");

    private final Map<String, Double> weights = new HashMap<>();

    TenantWeights(Key key, Map<String, String> entries) {
        entries.forEach((tenant, text) -> {
            double weight = NUMBER.matcher(text.strip()).matches() ? Double.parseDouble(text.strip()) : 0;
            if (weight == 0) {
                throw key.dot(tenant)
                        .invalid("'" + text + "' is not a weight. Give a number above zero, such as 2 or 0.5");
            }
            weights.put(letters(tenant), weight);
        });
    }

    @Override
    public double applyAsDouble(String tenant) {
        return weights.getOrDefault(letters(tenant), 1.0);
    }

    private static String letters(String tenant) {
        return PUNCTUATION.matcher(tenant).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
