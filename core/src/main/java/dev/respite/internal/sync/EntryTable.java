package dev.respite.internal.sync;

import dev.respite.internal.state.Entry;
import dev.respite.internal.state.Key;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A map from keys to entries, by bucket first and by owner second. A call asks for its account in a handful of buckets,
 * and in most of them no account has anything. Those questions end in the small outer map, so a guard with 100,000
 * accounts reaches into a large table once a call. Any thread may read, while one at a time writes.
 */
final class EntryTable {
    private final Map<String, Map<String, Entry>> ofApp = new ConcurrentHashMap<>();
    private final Map<String, Map<String, Entry>> ofAccounts = new ConcurrentHashMap<>();
    private final Map<String, Map<String, Entry>> ofTenants = new ConcurrentHashMap<>();
    private final Map<String, Map<String, Entry>> ofJobs = new ConcurrentHashMap<>();
    private int size;

    private Map<String, Map<String, Entry>> buckets(Key.Type type) {
        return switch (type) {
            case APP -> ofApp;
            case ACCOUNT -> ofAccounts;
            case TENANT -> ofTenants;
            case JOB -> ofJobs;
        };
    }

    @Nullable
    Entry get(Key key) {
        Map<String, Entry> owners = buckets(key.type()).get(key.bucket());
        return owners == null ? null : owners.get(key.owner());
    }

    /** Returns the entry that was there. */
    @Nullable
    Entry put(Key key, Entry entry) {
        // A bucket that is about one chat or channel seldom has a second owner.
        Entry before = buckets(key.type())
                .computeIfAbsent(key.bucket(), _ -> new ConcurrentHashMap<>(1))
                .put(key.owner(), entry);
        size += before == null ? 1 : 0;
        return before;
    }

    /** Returns the entry that was there. */
    @Nullable
    Entry remove(Key key) {
        Map<String, Entry> owners = buckets(key.type()).get(key.bucket());
        Entry before = owners == null ? null : owners.remove(key.owner());
        if (owners != null && owners.isEmpty()) {
            buckets(key.type()).remove(key.bucket());
        }
        size -= before == null ? 0 : 1;
        return before;
    }

    /** Only for the thread that may write. */
    int size() {
        return size;
    }

    Stream<Entry> entries() {
        return Stream.of(Key.Type.values())
                .flatMap(type -> buckets(type).values().stream())
                .flatMap(owners -> owners.values().stream());
    }

    void forEach(BiConsumer<Key, Entry> action) {
        for (Key.Type type : Key.Type.values()) {
            buckets(type)
                    .forEach((bucket, owners) ->
                            owners.forEach((owner, entry) -> action.accept(new Key(type, owner, bucket), entry)));
        }
    }
}
