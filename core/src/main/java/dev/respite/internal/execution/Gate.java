package dev.respite.internal.execution;

import dev.respite.http.Call;
import dev.respite.internal.Faults;
import dev.respite.internal.execution.Admission.Denial;
import dev.respite.internal.execution.Admission.Pending;
import dev.respite.internal.execution.Admission.Ticket;
import dev.respite.internal.resilience4j.AppPacer;
import dev.respite.internal.rules.Route;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ScopeState;
import dev.respite.internal.state.Turn;
import dev.respite.internal.sync.LocalCopy;
import dev.respite.limit.Block;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Admits calls. It answers from this process's own knowledge where it can: a call that a known block holds and that
 * books no turn, or one that nothing limits. Any other takes a {@link Decision} on the app's state. It never blocks,
 * and a fault of its own lets the call go.
 */
final class Gate {
    private static final long FORCED_WAIT = 60_000;
    private static final String PACE = "rate-limiter";

    private final Engine engine;
    private final LocalCopy local;
    private final Function<Key, @Nullable ScopeState> states;
    private final Set<String> forcedBuckets;
    private final AppPacer pacer;
    private volatile @Nullable ReturnOrder returnOrder;

    Gate(Engine engine, Set<String> forcedBuckets, AppPacer pacer) {
        this.engine = engine;
        this.local = engine.state.local();
        this.states = local::state;
        this.forcedBuckets = forcedBuckets;
        this.pacer = pacer;
    }

    Admission admit(Call call, Ask ask) {
        long now = engine.now();
        try {
            Route route = engine.rules.route(call);
            // Another instance may know of a window, which a caller who only asks has time to find out.
            boolean counted = engine.footprints.needsCounting(route)
                    || (ask.mode() == Ask.Mode.PEEK
                            && engine.state.isShared()
                            && !route.claims().isEmpty());
            if (!counted && local.isEmpty() && forcedBuckets.isEmpty() && !pacer.isActive()) {
                return Ticket.free(now);
            }
            List<Key> scopes = engine.footprints.scopes(call, route);
            Holds holds = Holds.on(scopes, states, now);
            Block known = ask.mode() == Ask.Mode.FORCE ? null : knownBlock(call, route, holds, ask, now);
            if (known != null) {
                Block block = ask.mode() == Ask.Mode.PEEK ? known : inOrder(known, now);
                return heldBy(block, ask, ask.turn(), now);
            }
            if (!counted && !holds.anyState() && !hasTurn(call, ask)) {
                return finish(ask, Ticket.free(now), now);
            }
            double weight = ask.tenantWeight() > 0 ? ask.tenantWeight() : engine.footprints.weightOf(call.tenant());
            return decide(engine.footprints.of(call, route, scopes, weight), ask, now);
        } catch (Draw.Unaffordable e) {
            throw e;
        } catch (RuntimeException e) {
            return allowOnFault(e, now);
        }
    }

    /** Reports what would have held the call back, and lets it go. */
    Admission observe(Call call) {
        CompletableFuture<Admission> real;
        try {
            real = admit(call, Ask.of(Ask.Mode.TAKE)).toFuture();
        } catch (Draw.Unaffordable e) {
            real = CompletableFuture.failedFuture(e);
        }
        // A listener must not run on the store's thread, where it would hold up every call.
        Executor listener = real.isDone() ? Runnable::run : ForkJoinPool.commonPool();
        return new Pending(real.handleAsync(
                        (admission, unaffordable) -> {
                            if (admission instanceof Denial denial) {
                                engine.events.heldBack(denial.block());
                            }
                            return admission instanceof Ticket ? admission : admit(call, Ask.of(Ask.Mode.FORCE));
                        },
                        listener)
                .thenCompose(Admission::toFuture));
    }

    /** A refused job goes back into the line with the rank that it had. The refusal stays the reason that it is given. */
    Admission rebook(Call call, long rank, Denial refusal) {
        Admission booking = admit(call, Ask.of(Ask.Mode.REBOOK).ranked(rank));
        return new Pending(booking.toFuture()
                .exceptionally(unaffordable -> refusal)
                .thenApply(answer -> {
                    if (!(answer instanceof Denial booked)
                            || booked.turn() == null
                            || booked.dueAt() < refusal.dueAt()) {
                        return refusal;
                    }
                    Block why = refusal.block();
                    Block block = new Block(
                            why.kind(), why.until(), booked.block().retryAt(), why.scope(), why.rule(), why.basis());
                    return booked.with(block).asRefusal();
                }));
    }

    /** Sets aside all that a job's calls cost, or gives the job a turn at which there will be room for all. */
    Admission reserve(List<Call> calls) {
        long now = engine.now();
        for (Call call : calls) {
            Block forced = forcedBlock(engine.rules.route(call), now);
            if (forced != null) {
                return Denial.held(forced);
            }
        }
        return decide(engine.footprints.ofAll(calls), Ask.of(Ask.Mode.RESERVE), now);
    }

    /** A block that needs no look at the state: a forced breaker, the app's pace, or a hold for which no turn is booked. */
    private @Nullable Block knownBlock(Call call, Route route, Holds holds, Ask ask, long now) {
        Block forced = forcedBlock(route, now);
        if (forced != null) {
            return forced;
        }
        Block held = holds.liveBlock();
        if (held != null) {
            return call.job().isEmpty() && held.until().toEpochMilli() - now > ask.patience() ? held : null;
        }
        long pace = pacer.waitMillis();
        return pace > 0 ? paced(pace, now) : null;
    }

    private @Nullable Block forcedBlock(Route route, long now) {
        for (int i = 0; !forcedBuckets.isEmpty() && i < route.buckets().size(); i++) {
            String bucket = route.buckets().get(i);
            if (forcedBuckets.contains(bucket)) {
                long until = now + FORCED_WAIT;
                return Hold.of(Kind.STOP, "forced-open", Basis.GUESS, until, 0, until)
                        .toBlock(Key.app(bucket));
            }
        }
        return null;
    }

    /** Callers that wait for the app's pace form a queue, or all of them would wake for each of its periods. */
    private static Denial heldBy(Block block, Ask ask, @Nullable Turn turn, long now) {
        long until = block.until().toEpochMilli();
        boolean queues = block.rule().equals(PACE) && until - now <= ask.patience();
        return new Denial(block, false, until, queues ? Key.app(PACE) : null, turn);
    }

    private static Block paced(long wait, long now) {
        return Hold.of(Kind.WAIT, PACE, Basis.STATED, now + wait, 0, now + wait).toBlock(Key.app(Scope.EVERYTHING));
    }

    private boolean hasTurn(Call call, Ask ask) {
        return ask.turn() != null || (!call.job().isEmpty() && local.get(Key.job(call.job())) != null);
    }

    private Admission decide(Footprint footprint, Ask ask, long now) {
        CompletableFuture<Admission> decision =
                engine.state.run(draft -> new Decision(footprint, ask, draft, now).make());
        if (decision.isDone() && !decision.isCompletedExceptionally() && !engine.state.isShared()) {
            return finish(ask, decision.join(), now);
        }
        Pending pending = new Pending(decision.handle((admission, fault) -> {
                    if (fault instanceof Draw.Unaffordable mistake) {
                        throw mistake;
                    }
                    return fault != null ? allowOnFault(fault, now) : afterRoundTrip(footprint, ask, admission, now);
                })
                .thenCompose(Admission::toFuture));
        return pending.answer().isDone() ? pending.await() : pending;
    }

    /** A block may have arrived meanwhile. The call has then used up its turn, and books another with the same rank. */
    private Admission afterRoundTrip(Footprint footprint, Ask ask, Admission admission, long now) {
        if (ask.mode() == Ask.Mode.TAKE
                && admission instanceof Ticket ticket
                && Holds.on(footprint.scopes(), states, now).live() != null) {
            engine.recorder.refund(ticket);
            return decide(footprint, ask.ranked(ticket.rank()), now);
        }
        return finish(ask, admission, now);
    }

    /** Gives a denial with no turn its time to come back, and has a call that goes take the app's pace. */
    private Admission finish(Ask ask, Admission admission, long now) {
        if (ask.mode() != Ask.Mode.TAKE && ask.mode() != Ask.Mode.REBOOK) {
            return admission;
        }
        if (admission instanceof Denial denial) {
            return denial.turn() == null ? denial.with(inOrder(denial.block(), now)) : denial;
        }
        long pace = ask.mode() == Ask.Mode.TAKE && pacer.isActive() ? pacer.acquire() : 0;
        if (pace <= 0) {
            return admission;
        }
        engine.recorder.refund((Ticket) admission);
        return heldBy(inOrder(paced(pace, now), now), ask, null, now);
    }

    /** The block with a time to come back, for a call that has no turn. */
    Block inOrder(Block block, long now) {
        ReturnOrder order = returnOrder;
        if (order == null) {
            // Most guards never hold a call back. A race only misplaces the first two.
            returnOrder = order = new ReturnOrder();
        }
        return order.place(block, now);
    }

    private static Admission allowOnFault(Throwable fault, long now) {
        Faults.log("admitting a call", fault);
        return Ticket.free(now);
    }
}
