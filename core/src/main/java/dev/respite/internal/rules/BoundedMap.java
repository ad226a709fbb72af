package dev.respite.internal.rules;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A concurrent map that forgets what has not been used for longest. It keeps two generations: when the young one is
 * full it becomes the old one, and an entry that is read moves back to the young.
 */
final class BoundedMap<K, V> {
    private final int generationSize;
    private volatile Map<K, V> young = new ConcurrentHashMap<>();
    private volatile Map<K, V> old = new ConcurrentHashMap<>();

    /** It holds the last {@code generationSize} entries used, and about twice as many at most. */
    BoundedMap(int generationSize) {
        this.generationSize = generationSize;
    }

    @Nullable
    V get(K key) {
        V value = young.get(key);
        return value != null || !old.containsKey(key) ? value : promote(key);
    }

    private synchronized @Nullable V promote(K key) {
        V value = young.getOrDefault(key, old.get(key));
        if (value != null) {
            put(key, value);
        }
        return value;
    }

    synchronized void put(K key, V value) {
        if (young.size() >= generationSize) {
            old = young;
            young = new ConcurrentHashMap<>();
        }
        young.put(key, value);
    }

    synchronized void remove(K key) {
        young.remove(key);
        old.remove(key);
    }
}
