package dev.respite.limit;

import dev.respite.platform.Scope;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The holds of one app. Each change is a compare-and-set of an immutable value, so readers take no lock. */
final class Holds {
    final Table<Hold> table = new Table<>();
    private final Ledger.Watcher watcher;

    Holds(Ledger.Watcher watcher) {
        this.watcher = watcher;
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
        for (Hold hold : table.view().values()) {
            if (hold.forgetAt() > now) {
                next = Math.min(next, hold.forgetAt());
            } else if (table.swap(hold.scope(), hold, null)) {
                watcher.holdChanged(hold, null, now);
            }
        }
        return next;
    }

    boolean change(Scope scope, long now, Function<@Nullable Hold, @Nullable Hold> edit) {
        while (true) {
            Hold before = table.get(scope);
            Hold after = edit.apply(before);
            if (after == null ? before == null : after.equals(before)) {
                return false;
            }
            if (table.swap(scope, before, after)) {
                watcher.holdChanged(before, after, now);
                return true;
            }
        }
    }
}
