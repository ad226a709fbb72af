package dev.respite.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.respite.internal.state.Key;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The callers of one guard that are waiting. Those that have a time to wait for sleep until then. Those that wait for a
 * reply form a queue for each scope, of which only the first is woken; when it leaves, it wakes the next.
 *
 * <p>On a shared store that is one caller for each round trip, which is too slow for a queue of all an app's accounts. So
 * while every caller that is woken there goes, more and more are woken together, and they share their round trips.
 */
final class Waiters {
    /** One more caller is woken at a time for every so many that have gone in a row. */
    private static final int GONE_FOR_ONE_MORE = 4;

    private static final int MOST_AWAKE = 64;

    /** The callers that wait for a reply in one scope, by the order in which they were first held. */
    private static final class ReplyQueue {
        final NavigableMap<Long, CompletableFuture<Boolean>> waiting = new TreeMap<>();

        /** Whether a reply has come since the first of them last asked. */
        boolean replied;

        /** How many have gone since one was woken in vain. */
        int goneInARow;
    }

    /** Set while this thread is waking a caller. */
    private static final ThreadLocal<@Nullable Queue<CompletableFuture<Boolean>>> TO_WAKE = new ThreadLocal<>();

    // Changed only under this object's lock. Futures are completed outside it, since that runs the callers' steps.
    private final Map<Key, ReplyQueue> queues = new ConcurrentHashMap<>();
    private final Map<Key, Set<CompletableFuture<Boolean>>> sleeping = new HashMap<>();
    private final AtomicLong news = new AtomicLong();
    private final AtomicLong arrivals = new AtomicLong();
    private long lastRelease;
    private boolean closed;

    /** A new caller's number in the queues. */
    long nextNumber() {
        return arrivals.incrementAndGet();
    }

    /**
     * Counts all that may let a caller go: replies, releases, and callers that leave the front of a queue. Taken before a
     * decision, it shows afterwards whether that decision is already out of date.
     */
    long news() {
        return news.get();
    }

    /** How many callers must be let go before the one of this number, which may not be queued yet. */
    int ahead(Key key, long number) {
        if (!queues.containsKey(key)) {
            return 0;
        }
        synchronized (this) {
            ReplyQueue queue = queues.get(key);
            if (queue == null) {
                return 0;
            }
            // Only those near the front are ever woken, so the others are spared the counting.
            int before = 0;
            for (long other : queue.waiting.keySet()) {
                if (other >= number) {
                    return before;
                }
                if (++before == MOST_AWAKE) {
                    break;
                }
            }
            return queue.waiting.size();
        }
    }

    /** Queues a caller for the next reply in a scope. Returns 0 if it is first, or else the most that can be ahead of it. */
    int awaitReply(Key key, long number, long newsSeen, CompletableFuture<Boolean> woken) {
        int ahead;
        boolean missedReply;
        synchronized (this) {
            ReplyQueue queue = queues.computeIfAbsent(key, _ -> new ReplyQueue());
            boolean isNew = queue.waiting.put(number, woken) == null;
            boolean first = queue.waiting.firstKey() == number;
            ahead = first ? 0 : queue.waiting.size() - 1;
            missedReply = closed || (first && (isNew ? news.get() != newsSeen : queue.replied));
            queue.replied &= !first;
            queue.goneInARow = isNew ? queue.goneInARow : 0;
        }
        if (missedReply) {
            woken.complete(true);
        }
        return ahead;
    }

    /** Takes a caller out of its queue. If it has gone by a round trip to a shared store, several may follow at once. */
    void leave(Key key, long number, boolean goneByStore) {
        List<CompletableFuture<Boolean>> next = List.of();
        synchronized (this) {
            ReplyQueue queue = requireNonNull(queues.get(key));
            boolean first = queue.waiting.firstKey() == number;
            queue.waiting.remove(number);
            if (first) {
                news.incrementAndGet();
            }
            if (queue.waiting.isEmpty()) {
                queues.remove(key);
            } else if (goneByStore && key.isAppWide()) {
                next = signal(queue, Math.min(1 + ++queue.goneInARow / GONE_FOR_ONE_MORE, MOST_AWAKE));
            } else if (first) {
                next = signal(queue, 1);
            }
        }
        wake(next);
    }

    /** A reply has come in this scope, or its probe has ended. */
    void wakeFirst(Key key) {
        news.incrementAndGet();
        if (!queues.containsKey(key)) {
            return;
        }
        List<CompletableFuture<Boolean>> first;
        synchronized (this) {
            ReplyQueue queue = queues.get(key);
            first = queue == null ? List.of() : signal(queue, 1);
        }
        wake(first);
    }

    /**
     * A caller whose executor runs it on the spot wakes the next from inside this method. That one is kept until the
     * first has returned, or a long queue would overflow the stack and be sent last to first.
     */
    private static void wake(List<CompletableFuture<Boolean>> callers) {
        Queue<CompletableFuture<Boolean>> outer = TO_WAKE.get();
        if (outer != null) {
            outer.addAll(callers);
            return;
        }
        Queue<CompletableFuture<Boolean>> toWake = new ArrayDeque<>(callers);
        TO_WAKE.set(toWake);
        try {
            while (!toWake.isEmpty()) {
                toWake.remove().complete(true);
            }
        } finally {
            TO_WAKE.remove();
        }
    }

    /**
     * The callers at the front, for {@link #wake}. If the first is awake already, it may have asked too early for this
     * news, and must not go to sleep on that answer.
     */
    private static List<CompletableFuture<Boolean>> signal(ReplyQueue queue, int callers) {
        List<CompletableFuture<Boolean>> front = new ArrayList<>(callers);
        for (var each = queue.waiting.values().iterator(); each.hasNext() && front.size() < callers; ) {
            front.add(each.next());
        }
        queue.replied = front.get(0).isDone();
        return front;
    }

    /**
     * Completes the future with true if the scope is released first, and forgets it once it is done either way.
     *
     * @param newsSeen a release of any scope since then wakes the caller at once
     */
    @SuppressWarnings("CollectionUndefinedEquality") // The set goes by identity.
    void sleep(Key key, long newsSeen, CompletableFuture<Boolean> woken) {
        synchronized (this) {
            if (closed || lastRelease > newsSeen) {
                woken.complete(true);
            }
            sleeping.computeIfAbsent(key, _ -> new LinkedHashSet<>()).add(woken);
        }
        var _ = woken.whenComplete((early, cancelled) -> {
            synchronized (this) {
                sleeping.computeIfPresent(key, (same, all) -> all.remove(woken) && all.isEmpty() ? null : all);
            }
        });
    }

    void wakeSleepers(Key key) {
        Set<CompletableFuture<Boolean>> all;
        synchronized (this) {
            lastRelease = news.incrementAndGet();
            all = sleeping.remove(key);
        }
        if (all != null) {
            all.forEach(woken -> woken.complete(true));
        }
    }

    /** Wakes everyone, now and from now on. */
    void close() {
        List<CompletableFuture<Boolean>> all = new ArrayList<>();
        synchronized (this) {
            closed = true;
            sleeping.values().forEach(all::addAll);
            queues.values().forEach(queue -> all.addAll(queue.waiting.values()));
        }
        all.forEach(woken -> woken.complete(true));
    }
}
