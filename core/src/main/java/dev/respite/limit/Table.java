package dev.respite.limit;

import dev.respite.platform.Scope;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * A concurrent map by scope that answers most misses without a look-up. A call asks about each of its buckets for the
 * app and for its account, and nearly all of those are absent.
 */
final class Table<V> {
    private final ConcurrentMap<Scope, V> byScope = new ConcurrentHashMap<>();
    private final Presence buckets = new Presence(256);
    private final Presence owners = new Presence(8192);

    /** Whether nothing is here for the app or for the account. It may say no when in doubt. */
    boolean isClear(String account) {
        return byScope.isEmpty() || !(owners.mayHave(0) || owners.mayHave(account.hashCode()));
    }

    @Nullable
    V get(Scope scope) {
        return byScope.get(scope);
    }

    /** For a scope that is most likely absent. */
    @Nullable
    V get(@Nullable String account, String bucket) {
        return buckets.mayHave(bucketHash(account, bucket)) ? byScope.get(new Scope(account, bucket)) : null;
    }

    /** Compares and sets, with null for an absent entry. */
    boolean swap(Scope scope, @Nullable V before, @Nullable V after) {
        if (before == null) {
            count(scope, 1);
            boolean added = after != null && byScope.putIfAbsent(scope, after) == null;
            count(scope, added ? 0 : -1);
            return added;
        }
        if (after != null) {
            return byScope.replace(scope, before, after);
        }
        boolean removed = byScope.remove(scope, before);
        count(scope, removed ? -1 : 0);
        return removed;
    }

    Map<Scope, V> view() {
        return Collections.unmodifiableMap(byScope);
    }

    int size() {
        return byScope.size();
    }

    private void count(Scope scope, int change) {
        String account = scope.account();
        buckets.add(bucketHash(account, scope.bucket()), change);
        owners.add(account == null ? 0 : account.hashCode(), change);
    }

    private static int bucketHash(@Nullable String account, String bucket) {
        return account == null ? ~bucket.hashCode() : bucket.hashCode();
    }
}
