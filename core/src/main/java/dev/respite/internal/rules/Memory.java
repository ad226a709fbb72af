package dev.respite.internal.rules;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What one guard has learned of its platform from replies. All of it is bounded, and none of it is in the store. */
final class Memory {
    private static final int FACTS = 25_000;
    private static final int NAMES = 512;

    final ClockLag clockLag = new ClockLag();
    final RouteMerger merger = new RouteMerger(this::routesChanged);

    private final BoundedMap<String, String> facts = new BoundedMap<>(FACTS);
    private final BoundedMap<String, String> names = new BoundedMap<>(NAMES);
    private final AtomicInteger version = new AtomicInteger();

    /** Changes whenever something is learned that may put a call in other buckets. */
    int version() {
        return version.get();
    }

    private void routesChanged() {
        version.incrementAndGet();
    }

    @Nullable
    String fact(String key) {
        return facts.get(key);
    }

    void learn(String key, String value) {
        if (!value.equals(facts.get(key))) {
            facts.put(key, value);
            routesChanged();
        }
    }

    /** One instance of a bucket's name, for the blocks and counts of many accounts to share. */
    String shared(String name) {
        String known = names.get(name);
        if (known == null) {
            names.put(name, name);
        }
        return known == null ? name : known;
    }
}
