package dev.respite.internal.execution;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.respite.internal.execution.Admission.Denial;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.Turn;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One caller's waiting: how much of {@code maxWait} it has left, its turn, and its place among the {@link Waiters}. */
final class Waiter {
    /** How often a shared store is read for the first in a queue, since a reply to another instance wakes nobody here. */
    private static final long SHARED_POLL = 200;

    private final Engine engine;
    private final long number;

    // A caller that gives up may do so on another thread, so every method takes this object's lock.
    private long waitedNanos;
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
            long now = System.nanoTime();
            waitedNanos += now - awakeSince;
            awakeSince = now;
        }
        return engine.settings.maxWait() - NANOSECONDS.toMillis(waitedNanos);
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

    /**
     * Ends when the time is up, or sooner if a reply may have made room or the block is released.
     *
     * @param peek what the call would be told if it asked now, with nothing taken or booked
     */
    CompletableFuture<?> sleep(Denial denial, long wait, long newsSeen, Supplier<Admission> peek) {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        nap(denial, wait, newsSeen, peek, over);
        return over;
    }

    /**
     * One stretch of a pause. The first in a queue hears of every reply, and most of them change nothing for it. So its
     * question is asked for it, and it sleeps on for as long as the answer is to wait for another reply.
     */
    private void nap(
            Denial denial, long wait, long newsSeen, Supplier<Admission> peek, CompletableFuture<Boolean> over) {
        CompletableFuture<Boolean> woken = new CompletableFuture<>();
        Key awaited = denial.awaited();
        boolean first = false;
        long longest = wait;
        if (awaited == null) {
            // To ask again is harmless, except after a refusal, whose wait the state may not hold.
            engine.waiters.sleep(Key.of(denial.block().scope()), denial.refused() ? Long.MAX_VALUE : newsSeen, woken);
        } else {
            leaveQueueUnless(awaited, false);
            synchronized (this) {
                if (over.isDone()) {
                    // The caller has given up on another thread, and would stay in the queue for ever.
                    return;
                }
                queuedAt = awaited;
                int ahead = engine.waiters.awaitReply(awaited, number, newsSeen, woken);
                first = ahead == 0;
                // The caller ahead wakes it. That one may be waiting for this very thread, so it does not rely on that.
                longest = first && engine.state.isShared() ? Math.min(SHARED_POLL, wait) : wait * (1 + 2L * ahead);
            }
        }
        CompletableFuture<Boolean> slept = timed(woken, Math.min(longest, timeLeft()));
        // A test's timer may fire at once. Sleeping on would then recurse, where the caller's own loop does not.
        boolean timedOutAtOnce = !slept.getNow(true);
        boolean maySleepOn = first && !timedOutAtOnce;
        var _ = over.whenComplete((_, _) -> woken.cancel(false));
        var _ = slept.thenRun(() -> {
            if (maySleepOn && canWait()) {
                napAgainOrWake(peek, over);
            } else {
                over.complete(true);
            }
        });
    }

    private void napAgainOrWake(Supplier<Admission> peek, CompletableFuture<Boolean> over) {
        long newsSeen = engine.waiters.news();
        var _ = completedFuture(peek)
                .thenCompose(ask -> ask.get().toFuture())
                .thenAccept(answer -> {
                    if (answer instanceof Denial denial && denial.awaited() != null && canWait()) {
                        nap(denial, Math.max(0, denial.dueAt() - engine.now()), newsSeen, peek, over);
                    } else {
                        over.complete(true);
                    }
                })
                .exceptionally(_ -> {
                    // The caller meets the same fault when it asks for itself.
                    over.complete(true);
                    return null;
                });
    }

    private boolean canWait() {
        return !engine.isClosed() && timeLeft() > 0;
    }

    /** Completes with whether the caller was woken before its time, once that time has been counted as waiting. */
    private CompletableFuture<Boolean> timed(CompletableFuture<Boolean> woken, long millis) {
        long beganNanos = System.nanoTime();
        long began = engine.now();
        var timer = engine.settings.timer();
        if (timer == null) {
            var _ = woken.completeOnTimeout(false, millis, MILLISECONDS);
        } else if (!woken.isDone()) {
            timer.apply(Duration.ofMillis(millis)).whenComplete((done, failure) -> woken.complete(false));
        }
        return woken.thenApply(early -> {
            long ended = System.nanoTime();
            Duration spent = timer == null
                    ? Duration.ofNanos(ended - beganNanos)
                    : Duration.ofMillis(early ? engine.now() - began : millis);
            synchronized (this) {
                // A test's clock may stand still, and the waiting must end all the same.
                waitedNanos += Math.max(timer == null ? 0 : MILLISECONDS.toNanos(1), spent.toNanos());
                awakeSince = ended;
                untold = untold == null ? spent : untold.plus(spent);
            }
            return early;
        });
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
}
