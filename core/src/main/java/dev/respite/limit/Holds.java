package dev.respite.limit;

import dev.respite.platform.Scope;
import java.util.Collection;
import java.util.Collections;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The holds of one app. Each change is a compare-and-set of an immutable value, so readers take no lock. */
final class Holds {
    private final ConcurrentMap<Scope, Hold> byScope = new ConcurrentHashMap<>();
    private final Ledger.Watcher watcher;

    Holds(Ledger.Watcher watcher) {
        this.watcher = watcher;
    }

    int size() {
        return byScope.size();
    }

    @Nullable
    Hold get(Scope scope) {
        return byScope.get(scope);
    }

    Collection<Hold> all() {
        return Collections.unmodifiableCollection(byScope.values());
    }

    void merge(Hold hold, long now) {
        change(hold.scope(), now, old -> old == null ? hold : old.merge(hold, now));
    }

    void release(Scope scope, long now) {
        change(scope, now, old -> null);
    }

    boolean lease(Hold lapsed, long now) {
        return change(
                lapsed.scope(),
                now,
                old -> old != null && old.until() == lapsed.until() && !old.isLive(now) && old.leasedUntil() <= now
                        ? old.leased(now)
                        : old);
    }

    /** A refusal that was in flight may have extended the hold while the probe was out. */
    void clear(Hold leased, long now) {
        change(leased.scope(), now, old -> old != null && old.until() == leased.until() ? null : old);
    }

    void pass(Hold leased, long now) {
        change(
                leased.scope(),
                now,
                old -> old != null && old.until() == leased.until() && old.leasedUntil() == leased.leasedUntil()
                        ? old.unleased()
                        : old);
    }

    /** Drops the holds whose time has come, and returns when the next one's will. */
    long sweep(long now) {
        long next = Long.MAX_VALUE;
        for (Hold hold : byScope.values()) {
            if (hold.forgetAt() > now) {
                next = Math.min(next, hold.forgetAt());
            } else if (byScope.remove(hold.scope(), hold)) {
                watcher.holdChanged(hold, null, now);
            }
        }
        return next;
    }

    boolean change(Scope scope, long now, Function<@Nullable Hold, @Nullable Hold> edit) {
        while (true) {
            Hold before = byScope.get(scope);
            Hold after = edit.apply(before);
            if (after == null ? before == null : after.equals(before)) {
                return false;
            }
            // The key of a new entry is the hold's own scope, so that the two share their memory.
            boolean swapped = after == null
                    ? byScope.remove(scope, before)
                    : before == null
                            ? byScope.putIfAbsent(scope, after) == null
                            : byScope.replace(scope, before, after);
            if (swapped) {
                watcher.holdChanged(before, after, now);
                return true;
            }
        }
    }
}
