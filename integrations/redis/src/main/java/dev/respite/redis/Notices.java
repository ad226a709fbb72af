package dev.respite.redis;

import dev.respite.limit.Ledger.Watcher;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parts a change of a hold from the telling of it, so that a slow log or listener delays no block on its way. */
final class Notices {
    private static final ThreadLocal<@Nullable List<Runnable>> KEPT = new ThreadLocal<>();

    private Notices() {}

    /** A watcher that hears at once, except of a change made inside {@link #of}. */
    static Watcher deferrable(Watcher watcher) {
        return (before, after, now) -> {
            List<Runnable> kept = KEPT.get();
            if (kept == null) {
                watcher.holdChanged(before, after, now);
            } else {
                kept.add(() -> watcher.holdChanged(before, after, now));
            }
        };
    }

    /** Makes a change, and returns the steps that tell its watchers. */
    static List<Runnable> of(Runnable change) {
        List<Runnable> kept = new ArrayList<>();
        KEPT.set(kept);
        try {
            change.run();
        } finally {
            KEPT.remove();
        }
        return kept;
    }
}
