package dev.respite.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.respite.PartlySentException;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.Causes;
import dev.respite.internal.execution.Admission.Denial;
import dev.respite.internal.execution.Admission.Ticket;
import dev.respite.internal.execution.Recorder.ReplyOutcome;
import dev.respite.limit.Block;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import io.github.resilience4j.retry.Retry;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The decisions of one guarded call, which its blocking and its asynchronous driver share: {@link #admit}, then
 * {@link #open} and {@link #close} around the lambda, {@link #pause} after any denial, and {@link #end} at last. It never
 * blocks.
 */
final class Execution {
    private final Engine engine;
    private final Call call;
    private final boolean mayWait;

    /** The innermost lambda of any guard around this call, and the nearest one of this guard. */
    private final @Nullable LambdaScope enclosing;

    private final @Nullable LambdaScope outerScope;

    private Retry.@Nullable AsyncContext<Object> retry;
    private volatile @Nullable Waiter waiter;
    private int refusals;
    private boolean bodySpent;

    /** Its order among held calls, once it has been admitted; 0 before. */
    private long rank;

    private long newsSeen;

    /** When it first asked a shared store, by {@link System#nanoTime}, until it is admitted. That counts as waiting. */
    private @Nullable Long firstAskedAt;

    Execution(Engine engine, Call call, boolean mayWait) {
        engine.requireOpen();
        this.engine = engine;
        this.enclosing = LambdaScope.current();
        this.outerScope = LambdaScope.of(engine, enclosing);
        this.call = outerScope == null ? requireNonNull(call, "call") : outerScope.adopt(call);
        this.mayWait = mayWait && outerScope == null;
    }

    Admission admit() {
        Ticket inherited = outerScope == null ? null : outerScope.takeTicket();
        if (outerScope != null && inherited != null) {
            if (outerScope.describes(call)) {
                return inherited;
            }
            rank = inherited.rank();
            engine.recorder.refund(inherited);
        }
        Waiter own = waiter;
        if (own != null) {
            own.reportPause();
            if (engine.isClosed()) {
                return own.stillHeld();
            }
        } else if (mayWait && engine.state.isShared()) {
            firstAskedAt = System.nanoTime();
        }
        newsSeen = engine.waiters.news();
        return engine.settings.observeOnly() ? engine.gate.observe(call) : engine.gate.admit(call, ask());
    }

    private Ask ask() {
        Waiter own = waiter;
        long number = own == null ? Long.MAX_VALUE : own.number();
        long left = mayWait ? timeLeft() : 0;
        return new Ask(
                Ask.Mode.TAKE,
                1,
                left,
                own == null ? null : own.turn(),
                rank,
                key -> engine.waiters.ahead(key, number),
                0);
    }

    private long timeLeft() {
        Waiter own = waiter;
        return own == null ? engine.settings.maxWait() : own.timeLeft();
    }

    void refund(Ticket ticket) {
        admitted(ticket);
        engine.recorder.refund(ticket);
    }

    private void admitted(Ticket ticket) {
        rank = rank == 0 ? ticket.rank() : rank;
        firstAskedAt = null;
        Waiter own = waiter;
        if (own != null) {
            own.admitted();
        }
    }

    LambdaScope open(Ticket ticket) {
        admitted(ticket);
        if (enclosing != null && isWrite()) {
            enclosing.countWrites(1);
        }
        return new LambdaScope(engine, call, ticket, enclosing);
    }

    /** Whether sending the call again could do something twice. */
    private boolean isWrite() {
        return !call.isRead() && engine.rules.route(call).isWrite();
    }

    /** Whether a refusal goes to the caller as a block, with no retry. */
    private boolean isSentOnce() {
        return call.isOneShot() || engine.rules.route(call).isBatch();
    }

    /** Ends a run in which nothing was sent. */
    void abandon(LambdaScope scope) {
        Ticket ticket = scope.close();
        if (ticket != null) {
            engine.recorder.refund(ticket);
        }
        if (enclosing != null && isWrite()) {
            enclosing.countWrites(-1);
        }
    }

    /**
     * Learns from the lambda's result or exception.
     *
     * @return the denial, perhaps still pending while a refused job books its turn; or null if the caller is to get
     *     that outcome
     * @throws PartlySentException in place of a {@link BlockedException} from a lambda that has written
     */
    @Nullable
    Admission close(LambdaScope scope, @Nullable Object outcome, boolean failed) {
        Throwable failure = failed && outcome instanceof Throwable thrown ? thrown : null;
        Ticket ticket = scope.close();
        // Without its ticket, the lambda has used a guarded client. That may have judged this outcome already.
        Denial denial = ticket == null ? scope.denialIn(outcome) : null;
        boolean judged = ticket == null && (denial != null || scope.hasJudged(outcome));
        Reply reply = judged ? null : engine.settings.replies().find(outcome);

        ReplyOutcome learned = ReplyOutcome.NONE;
        if (ticket != null) {
            if (reply == null && outcome != null && engine.settings.replies().warnIfUnread(outcome)) {
                engine.events.unread(outcome.getClass());
            }
            learned = engine.recorder.record(call, ticket, reply, failure, refusals);
            engine.events.sent();
        } else if (reply != null && reply.status() >= 400) {
            learned = engine.recorder.record(call, Ticket.free(engine.now()), reply, failure, refusals);
        }
        Block refusal = learned.refusal();
        if (refusal != null) {
            engine.events.refused(refusal);
            denial = Denial.held(engine.gate.inOrder(refusal, engine.now())).asRefusal();
        }
        boolean unsent = failure != null && Causes.isMarkedUnsent(failure);
        if (enclosing != null && isWrite() && (judged || unsent || denial != null || isTurnedDown(reply, learned))) {
            enclosing.countWrites(-1);
        }
        if (outerScope != null && isSentOnce()) {
            outerScope.spendBody();
        }

        // After a write, a refusal goes to the caller as it came: a Left would invite a duplicate.
        if (denial == null
                || engine.settings.observeOnly()
                || scope.wrote()
                || (outerScope != null && outerScope.wrote())) {
            completed(outcome, failure);
            Block late = scope.wrote() && failure != null ? Causes.blockIn(failure) : null;
            if (late != null) {
                throw new PartlySentException(late);
            }
            return null;
        }
        bodySpent = isSentOnce() || scope.isBodySpent();
        if (reply != null) {
            reply.discard();
        }
        return refusal == null || call.job().isEmpty() ? denial : engine.gate.rebook(call, rank, denial);
    }

    private static boolean isTurnedDown(@Nullable Reply reply, ReplyOutcome learned) {
        return reply != null && reply.status() / 100 == 4 && !learned.limited() && !reply.isRedirected();
    }

    private void completed(@Nullable Object outcome, @Nullable Throwable failure) {
        if (outerScope != null) {
            outerScope.report(null, outcome);
        } else if (failure != null) {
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
        if (outerScope != null) {
            if (outerScope.wrote()) {
                throw new PartlySentException(denial.block());
            }
            outerScope.report(denial, null);
            return null;
        }
        if (!mayWait && !denial.refused()) {
            return null;
        }
        Waiter own = mayWait ? held(denial) : null;
        long wait = Math.max(0, denial.dueAt() - engine.now());
        boolean again = own != null
                && isWorthWaitingFor(denial.block())
                && own.timeLeft() >= (denial.awaited() == null ? wait : 1);
        if (denial.refused()) {
            again = spendAttempt(denial, wait, again && !bodySpent);
        }
        return own != null && again ? own.sleep(denial, wait, newsSeen, peek()) : null;
    }

    /** It runs on the store's thread or the timer's, where the user's function for weights must not. */
    private Supplier<Admission> peek() {
        double weight = engine.footprints.weightOf(call.tenant());
        return () -> engine.gate.admit(call, ask().peeking(weight));
    }

    /** Notes what the denial has booked for this caller, so that {@link #end} can give it up. */
    Waiter held(Denial denial) {
        Waiter own = waiter;
        if (own == null) {
            waiter = own = new Waiter(engine, firstAskedAt);
        }
        own.held(denial, !call.job().isEmpty());
        return own;
    }

    private boolean isWorthWaitingFor(Block block) {
        boolean stopEnds = engine.settings.waitsThroughStops() && block.basis() != Basis.GUESS;
        return !engine.isClosed() && (block.kind() == Kind.WAIT || stopEnds);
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

    /** The caller waits no longer. It may be called more than once. */
    void end() {
        Waiter own = waiter;
        if (own != null) {
            own.end();
        }
    }
}
