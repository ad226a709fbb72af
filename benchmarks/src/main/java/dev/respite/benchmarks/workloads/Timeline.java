package dev.respite.benchmarks.workloads;

import dev.respite.testkit.SettableClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** Simulated time: actions run on one thread in the order of their instants, and the clock jumps between them. */
final class Timeline {
    private record Event(Instant at, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            int byTime = at.compareTo(other.at);
            return byTime == 0 ? Long.compare(order, other.order) : byTime;
        }
    }

    private final Queue<Event> events = new PriorityQueue<>();
    private final SettableClock clock;
    private long scheduled;

    Timeline(Instant start) {
        clock = SettableClock.at(start);
    }

    Clock clock() {
        return clock;
    }

    Instant now() {
        return clock.instant();
    }

    void at(Instant at, Runnable action) {
        events.add(new Event(at.isBefore(now()) ? now() : at, scheduled++, action));
    }

    void after(Duration wait, Runnable action) {
        at(now().plus(wait), action);
    }

    CompletableFuture<?> timer(Duration wait) {
        CompletableFuture<Boolean> passed = new CompletableFuture<>();
        after(wait, () -> passed.complete(true));
        return passed;
    }

    /** Runs the next action, and says whether there was one before the horizon. */
    boolean step(Instant horizon) {
        Event event = events.poll();
        if (event == null || event.at.isAfter(horizon)) {
            return false;
        }
        clock.set(event.at);
        event.action.run();
        return true;
    }
}
