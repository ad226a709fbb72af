package dev.respite;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.Admission.Denial;
import dev.respite.Admission.Pending;
import dev.respite.Admission.Ticket;
import dev.respite.Recorder.Lesson;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.Causes;
import dev.respite.limit.Block;
import dev.respite.limit.Ledger.Mode;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import io.github.resilience4j.retry.Retry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The decisions of one guarded call, which its blocking and its asynchronous driver share: {@link #admit}, then
 * {@link #open} and {@link #close} around the lambda, and {@link #pause} after any denial. It never blocks.
 */
final class Execution {
    private final Engine engine;
    private final Call call;
    private final boolean mayWait;

    /** The innermost lambda of any guard around this call, and the nearest one of this guard. */
    private final @Nullable Nest enclosing;

    private final @Nullable Nest host;

    private Retry.@Nullable AsyncContext<Object> retry;
    private int refusals;
    private long waited;
    private boolean bodySpent;

    Execution(Engine engine, Call call, boolean mayWait) {
        this.engine = engine;
        this.enclosing = Nest.current();
        this.host = Nest.of(engine, enclosing);
        this.call = host == null ? requireNonNull(call, "call") : host.adopt(call);
        this.mayWait = mayWait && host == null;
    }

    Admission admit() {
        Ticket inherited = host == null ? null : host.takeTicket();
        if (host != null && inherited != null) {
            if (host.describes(call)) {
                return inherited;
            }
            engine.gate.refund(host.call, inherited);
        }
        return engine.observeOnly ? observe() : engine.gate.admit(call, Mode.TAKE);
    }

    /** Reports what would have held the call back, and lets it go. */
    private Admission observe() {
        Admission real;
        try {
            real = engine.gate.admit(call, Mode.TAKE);
        } catch (Budgets.Unaffordable e) {
            return engine.gate.admit(call, Mode.FORCE);
        }
        return new Pending(real.toFuture().thenCompose(admission -> {
            if (admission instanceof Denial denial) {
                engine.events.heldBack(denial.block());
                return engine.gate.admit(call, Mode.FORCE).toFuture();
            }
            return admission.toFuture();
        }));
    }

    void refund(Ticket ticket) {
        engine.gate.refund(call, ticket);
    }

    Nest open(Ticket ticket) {
        if (enclosing != null && !call.isRead()) {
            enclosing.countWrites(1);
        }
        return new Nest(engine, call, ticket, enclosing);
    }

    /**
     * Learns from the lambda's result or exception.
     *
     * @return the denial, or null if the caller is to get that outcome
     * @throws PartlySentException in place of a {@link BlockedException} from a lambda that has written
     */
    @Nullable
    Denial close(Nest nest, @Nullable Object outcome, boolean failed) {
        Ticket ticket = nest.close();
        // Without its ticket, the lambda has used a guarded client. That may have judged this outcome already.
        Denial denial = ticket == null ? nest.denialIn(outcome) : null;
        boolean judged = ticket == null && (denial != null || nest.hasJudged(outcome));
        Reply reply = judged ? null : engine.replies.find(outcome);
        Lesson lesson = Lesson.NONE;
        if (ticket != null) {
            lesson = engine.recorder.record(call, ticket, reply, failed, refusals);
            engine.events.sent();
            if (reply == null && outcome != null && engine.replies.warnIfUnread(outcome)) {
                engine.events.unread(outcome.getClass());
            }
        } else if (reply != null && reply.status() >= 400) {
            lesson = engine.recorder.record(call, Ticket.FREE, reply, failed, refusals);
        }
        if (lesson.refusal() != null) {
            engine.events.refused(lesson.refusal());
            denial = new Denial(lesson.refusal(), true, null);
        }
        if (enclosing != null && !call.isRead() && (judged || denial != null || isTurnedDown(reply, lesson))) {
            enclosing.countWrites(-1);
        }
        if (host != null && call.isOneShot()) {
            host.spendBody();
        }
        // After a write, a refusal goes to the caller as it came: a Left would invite a duplicate.
        if (denial == null || engine.observeOnly || nest.wrote() || (host != null && host.wrote())) {
            completed(outcome, failed);
            Block late = nest.wrote() && outcome instanceof Throwable failure ? Causes.blockIn(failure) : null;
            if (late != null) {
                throw new PartlySentException(late);
            }
            return null;
        }
        bodySpent = call.isOneShot() || nest.isBodySpent();
        if (reply != null) {
            reply.discard();
        }
        return denial;
    }

    private static boolean isTurnedDown(@Nullable Reply reply, Lesson lesson) {
        return reply != null && reply.status() / 100 == 4 && !lesson.limited() && !reply.isRedirected();
    }

    private void completed(@Nullable Object outcome, boolean failed) {
        if (host != null) {
            host.report(null, outcome);
        } else if (failed && outcome instanceof Throwable failure) {
            engine.retries.failed(failure);
        } else {
            engine.retries.succeeded(retry);
        }
    }

    /**
     * Decides what follows a denial.
     *
     * @return a future that completes when the call should try again, or null if the caller is to get the block
     * @throws PartlySentException if the caller is a lambda that has already written
     */
    @Nullable
    CompletableFuture<?> pause(Denial denial, boolean fromLambda) {
        if (!fromLambda) {
            engine.events.heldBack(denial.block());
        }
        if (host != null) {
            if (host.wrote()) {
                throw new PartlySentException(denial.block());
            }
            host.report(denial, null);
            return null;
        }
        if (!mayWait && !denial.refused()) {
            return null;
        }
        long wait = Math.max(0, denial.block().until().toEpochMilli() - engine.clock.millis());
        long left = engine.maxWait - waited;
        boolean again = mayWait
                && denial.block().kind() == Kind.WAIT
                && (wait <= left || (denial.awaited() != null && left > 0));
        if (denial.refused()) {
            again = spendAttempt(denial, wait, again && !bodySpent);
        }
        return again ? sleep(Math.min(wait, left), denial) : null;
    }

    private boolean spendAttempt(Denial denial, long wait, boolean retryable) {
        refusals++;
        if (!retryable) {
            engine.retries.gaveUp(denial.block());
            return false;
        }
        retry = retry == null ? engine.retries.newContext() : retry;
        engine.retries.refused(retry, denial.block(), wait);
        return refusals < engine.retries.maxAttempts();
    }

    /** Ends when the time is up, or sooner if the probe reports, a reply frees the budget or an operator releases. */
    private CompletableFuture<?> sleep(long millis, Denial denial) {
        long began = System.nanoTime();
        Scope awaited = denial.awaited();
        CompletableFuture<Boolean> woken = new CompletableFuture<>();
        engine.waiters.add(awaited == null ? denial.block().scope() : awaited, woken);
        if (awaited != null) {
            // The change may have come between the decision and this registration.
            var unused = engine.gate.admit(call, Mode.PEEK).toFuture().thenAccept(now -> {
                if (!(now instanceof Denial still && awaited.equals(still.awaited()))) {
                    woken.complete(true);
                }
            });
        }
        if (engine.timer == null) {
            var unused = woken.completeOnTimeout(false, millis, MILLISECONDS);
        } else if (!woken.isDone()) {
            engine.timer.apply(Duration.ofMillis(millis)).whenComplete((done, failure) -> woken.complete(false));
        }
        CompletableFuture<?> over = woken.thenAccept(early -> {
            long spent = early ? Math.min(millis, (System.nanoTime() - began) / 1_000_000) : millis;
            waited += Math.max(1, spent);
            engine.events.waited(spent);
        });
        var unused = over.whenComplete((done, cancelled) -> woken.cancel(false));
        return over;
    }
}
