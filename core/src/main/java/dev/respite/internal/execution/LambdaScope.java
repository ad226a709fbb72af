package dev.respite.internal.execution;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.internal.Causes;
import dev.respite.internal.execution.Admission.Denial;
import dev.respite.internal.execution.Admission.Ticket;
import dev.respite.internal.parse.Tokens;
import dev.respite.internal.replies.Replies;
import dev.respite.internal.rules.Route;
import dev.respite.limit.Block;
import io.vavr.control.Either;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One run of a guarded lambda, as the guarded clients inside it see it.
 *
 * <p>The first request inside takes over the lambda's ticket, so it is not checked or charged twice and cannot wait for
 * its own probe. Later ones get tickets of their own. None of them waits or retries: they leave their denial here, for
 * the lambda's own execution to act on, unless a write has already gone through.
 */
final class LambdaScope {
    private static final ScopedValue<LambdaScope> CURRENT = ScopedValue.newInstance();

    private static final AtomicIntegerFieldUpdater<LambdaScope> STATE =
            AtomicIntegerFieldUpdater.newUpdater(LambdaScope.class, "state");
    private static final AtomicIntegerFieldUpdater<LambdaScope> WRITES =
            AtomicIntegerFieldUpdater.newUpdater(LambdaScope.class, "writes");
    private static final int TICKET_UNUSED = 0;
    private static final int TICKET_TAKEN = 1;
    private static final int CLOSED = 2;
    private static final String RUN = LambdaScope.class.getName() + ".run";
    private static final String RUN_TASK = ForkJoinTask.class.getName() + ".doExec";

    final Engine engine;
    final Call call;

    private final @Nullable LambdaScope outer;
    private final Ticket ticket;

    // A request inside may end on another thread. The healthy path reads these, and so takes no lock.
    private volatile int state;
    private volatile int writes;
    private volatile boolean bodySpent;

    // Guarded by this.
    private @Nullable Denial denial;
    private @Nullable Object lastOutcome;

    LambdaScope(Engine engine, Call call, Ticket ticket, @Nullable LambdaScope outer) {
        this.engine = engine;
        this.call = call;
        this.ticket = ticket;
        this.outer = outer;
    }

    static @Nullable LambdaScope current() {
        LambdaScope scope = CURRENT.isBound() ? CURRENT.get() : null;
        return scope != null && ForkJoinTask.inForkJoinPool() && isBelowAnotherTask() ? null : scope;
    }

    /** A pool's worker that waits inside a lambda runs other tasks meanwhile, and those are no part of the lambda. */
    private static boolean isBelowAnotherTask() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(frame -> frame.getClassName() + '.' + frame.getMethodName())
                        .filter(method -> method.equals(RUN) || method.equals(RUN_TASK))
                        .findFirst()
                        .filter(RUN_TASK::equals)
                        .isPresent());
    }

    <T extends @Nullable Object, E extends Exception> T run(Guard.Send<T, E> send) throws E {
        return ScopedValue.where(CURRENT, this).call(send::send);
    }

    /** Runs tasks, on the thread that submits them, as if inside the lambda that is running now. */
    static Executor context() {
        LambdaScope scope = current();
        return scope == null
                ? Runnable::run
                : task -> scope.run(() -> {
                    task.run();
                    return task;
                });
    }

    /** The nearest lambda of this guard that is still running. */
    static @Nullable LambdaScope of(Engine engine, @Nullable LambdaScope innermost) {
        LambdaScope scope = innermost;
        while (scope != null && (scope.engine != engine || scope.state == CLOSED)) {
            scope = scope.outer;
        }
        return scope;
    }

    /** An inner request as the lambda's caller means it: for that account, job and tenant, at that priority and price. */
    Call adopt(Call inner) {
        boolean otherAccount =
                Tokens.isNamedAccount(inner.account()) && !inner.account().equals(call.account());
        if (otherAccount) {
            return inner;
        }
        Call adopted = call.account().isEmpty() ? inner : inner.account(call.account());
        adopted = call.job().isEmpty() || !inner.job().isEmpty() ? adopted : adopted.job(call.job());
        adopted = call.tenant().isEmpty() || !inner.tenant().isEmpty() ? adopted : adopted.tenant(call.tenant());
        adopted = call.isBackground() ? adopted.background() : adopted;
        boolean aimed = !call.target().isEmpty() && inner.target().isEmpty() && hasRouteOf(inner);
        adopted = aimed ? adopted.target(call.target()) : adopted;
        boolean priced = call.cost().isPresent() && inner.cost().isEmpty() && hasRouteOf(inner);
        return priced ? adopted.cost(call.cost().getAsInt()) : adopted;
    }

    /** Whether the ticket was bought for just such a request. */
    boolean describes(Call inner) {
        return inner.account().equals(call.account())
                && inner.cost().equals(call.cost())
                && inner.isBackground() == call.isBackground()
                && hasRouteOf(inner)
                && covers(engine.rules.route(call), engine.rules.route(inner));
    }

    /** The request inside may show more than the lambda's call did: a chat in its body, or the items of a batch. */
    private static boolean covers(Route checked, Route real) {
        return checked.buckets().containsAll(real.buckets()) && checked.claims().containsAll(real.claims());
    }

    private boolean hasRouteOf(Call inner) {
        return engine.rules.route(inner).name().equals(engine.rules.route(call).name());
    }

    /** The lambda's ticket, for the first to ask. */
    @Nullable
    Ticket takeTicket() {
        return STATE.compareAndSet(this, TICKET_UNUSED, TICKET_TAKEN) ? ticket : null;
    }

    /** Ends the run, and returns the ticket unless a request inside has taken it. */
    @Nullable
    Ticket close() {
        return STATE.getAndSet(this, CLOSED) == TICKET_UNUSED ? ticket : null;
    }

    /** Notes how the latest request inside ended. */
    synchronized void report(@Nullable Denial denial, @Nullable Object outcome) {
        this.denial = denial;
        this.lastOutcome = outcome;
    }

    /**
     * Tells this lambda, and every one around it, of a write inside: 1 as it starts, since it may still be in flight
     * when a later request is turned away, and -1 if the platform turns it down.
     */
    void countWrites(int change) {
        for (LambdaScope scope = this; scope != null; scope = scope.outer) {
            WRITES.addAndGet(scope, change);
        }
    }

    boolean wrote() {
        return writes > 0;
    }

    /** Notes that a request inside has used up a body that cannot be sent again. */
    void spendBody() {
        for (LambdaScope scope = this; scope != null; scope = scope.outer) {
            scope.bodySpent = true;
        }
    }

    boolean isBodySpent() {
        return bodySpent;
    }

    /** The latest denial, if the lambda passed it on. One that it swallowed, it may have worked around by a write. */
    synchronized @Nullable Denial denialIn(@Nullable Object outcome) {
        if (denial == null) {
            return null;
        }
        Block block = denial.block();
        boolean passedOn = outcome instanceof Throwable failure
                ? block.equals(Causes.blockIn(failure))
                : Either.left(block).equals(outcome);
        return passedOn ? denial : null;
    }

    /** Whether a request inside has already been judged by this very result or exception. */
    synchronized boolean hasJudged(@Nullable Object outcome) {
        return Replies.isSame(outcome, lastOutcome);
    }
}
