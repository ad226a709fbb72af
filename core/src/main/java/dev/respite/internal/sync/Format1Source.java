package dev.respite.internal.sync;

import java.util.Map;
import java.util.function.Predicate;

/** A store that may still have what release 0.1 wrote, which only Redis can. */
public interface Format1Source {
    /**
     * Hands over an app's old data in parts, unless it has been migrated for good. It blocks, and throws on a fault.
     *
     * @param importer takes hashes by their names within the app, and returns whether the store now has their content
     */
    void readFormat1(String app, Predicate<Map<String, Map<String, String>>> importer);
}
