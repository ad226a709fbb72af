package dev.respite.internal.execution;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.internal.execution.Admission.Denial;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ReportedWindow;
import dev.respite.internal.state.ScopeState;
import dev.respite.internal.state.Turn;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One caller's waiting: how much of {@code maxWait} it has left, its turn, and its place among the {@link Waiters}. */
final class Waiter {
    /** How often the first in a queue asks again on a shared store, where a reply to another instance wakes nobody. */
    private static final long SHARED_POLL = 200;

    private final Engine engine;
    private final long number;

    // A caller that gives up may do so on another thread, so every method takes this object's lock.
    private long waited;
    private @Nullable Key queuedAt;

    /** The turn of a call that has no job, which nothing else remembers. */
    private @Nullable Turn turn;

    private @Nullable Denial lastDenial;

    /** When its last pause ended, by {@link System#nanoTime}, if it has not been sent since. */
    private @Nullable Long awakeSince;

    /** The length of the pause that has just ended, until the listeners have heard of it. */
    private @Nullable Duration untold;

    /** Takes when the caller began to ask the store, by {@link System#nanoTime}, if that time counts as waiting. */
    Waiter(Engine engine, @Nullable Long askedAt) {
        this.awakeSince = askedAt;
        this.engine = engine;
        this.number = engine.waiters.nextNumber();
    }

    long number() {
        return number;
    }

    synchronized @Nullable Turn turn() {
        return turn;
    }

    /** What it has been waiting for, as the answer to a call that was held back. */
    synchronized Denial stillHeld() {
        Denial last = requireNonNull(lastDenial);
        return new Denial(last.block(), false, last.dueAt(), null, last.turn());
    }

    /** The time that it spends asking the store between two pauses is waiting too. */
    synchronized long timeLeft() {
        if (awakeSince != null && engine.settings.timer() == null) {
            long asking = (System.nanoTime() - awakeSince) / 1_000_000;
            waited += asking;
            awakeSince += asking * 1_000_000;
        }
        return engine.settings.maxWait() - waited;
    }

    /** Notes what the call has booked, and leaves a queue that it no longer waits in. */
    void held(Denial denial, boolean hasJob) {
        synchronized (this) {
            turn = hasJob ? null : denial.turn();
            lastDenial = denial;
        }
        leaveQueueUnless(denial.awaited(), false);
    }

    /** The call has been admitted, which used up its turn. */
    void admitted() {
        synchronized (this) {
            turn = null;
            awakeSince = null;
        }
        leaveQueueUnless(null, engine.state.isShared());
    }

    /** The caller has gone, so its place goes to the others. */
    void end() {
        Turn booked;
        synchronized (this) {
            booked = turn;
            turn = null;
        }
        if (booked != null) {
            long now = engine.now();
            var _ = engine.change(draft -> Bookings.leaveLines(draft, booked, now));
        }
        leaveQueueUnless(null, false);
    }

    /** Leaves its queue, unless that is the one to stay in. */
    private void leaveQueueUnless(@Nullable Key stay, boolean goneByStore) {
        Key left;
        synchronized (this) {
            left = queuedAt == null || queuedAt.equals(stay) ? null : queuedAt;
            queuedAt = left == null ? queuedAt : null;
        }
        if (left != null) {
            engine.waiters.leave(left, number, goneByStore);
        }
    }

    /** Ends when the time is up, or sooner if a reply may have made room or the block is released. */
    CompletableFuture<?> sleep(Denial denial, long wait, long newsSeen) {
        long beganNanos = System.nanoTime();
        long began = engine.now();
        CompletableFuture<Boolean> woken = new CompletableFuture<>();
        long millis = Math.min(register(denial, wait, newsSeen, woken), timeLeft());
        var timer = engine.settings.timer();
        if (timer == null) {
            var _ = woken.completeOnTimeout(false, millis, MILLISECONDS);
        } else if (!woken.isDone()) {
            timer.apply(Duration.ofMillis(millis)).whenComplete((done, failure) -> woken.complete(false));
        }
        CompletableFuture<?> over = woken.thenAccept(early -> {
            long spent = timer == null
                    ? (System.nanoTime() - beganNanos) / 1_000_000
                    : early ? engine.now() - began : millis;
            synchronized (this) {
                waited += Math.max(1, spent);
                awakeSince = System.nanoTime();
                untold = Duration.ofMillis(spent);
            }
        });
        var _ = over.whenComplete((done, cancelled) -> woken.cancel(false));
        return over;
    }

    /**
     * Tells the listeners of the pause that has ended. The caller's own thread must do this. A pause ends on the timer's
     * or the store's, where a listener that asks the guard anything would wait for itself.
     */
    void reportPause() {
        Duration pause;
        synchronized (this) {
            pause = untold;
            untold = null;
        }
        if (pause != null) {
            engine.events.waited(pause);
        }
    }

    /** Whether the window that it waits for is still spent by calls in flight, so that a reply has changed nothing for it. */
    private boolean isUndecided(Key awaited, Denial denial) {
        ScopeState state = engine.state.local().state(awaited);
        return state != null
                && state.counts().stream()
                        .anyMatch(count -> count instanceof ReportedWindow window
                                && denial.block().rule().equals(Draw.ruleOf(window))
                                && window.isUndecided(engine.now()));
    }

    /** Returns how long to sleep at most. */
    private long register(Denial denial, long wait, long newsSeen, CompletableFuture<Boolean> woken) {
        Key awaited = denial.awaited();
        if (awaited == null) {
            // To ask again is harmless, except after a refusal, whose wait the state may not hold.
            engine.waiters.sleep(Key.of(denial.block().scope()), denial.refused() ? Long.MAX_VALUE : newsSeen, woken);
            return wait;
        }
        synchronized (this) {
            queuedAt = awaited;
            int ahead = engine.waiters.awaitReply(awaited, number, newsSeen, () -> isUndecided(awaited, denial), woken);
            if (ahead > 0) {
                // The caller ahead wakes it. That one may be waiting for this very thread, so it does not rely on that.
                return wait * (1 + 2L * ahead);
            }
        }
        return engine.state.isShared() ? Math.min(SHARED_POLL, wait) : wait;
    }
}
