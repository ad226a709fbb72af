package dev.respite.internal.execution;

import dev.respite.Guard;
import dev.respite.GuardListener;
import dev.respite.Permit;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.Faults;
import dev.respite.internal.execution.Admission.Denial;
import dev.respite.internal.resilience4j.AppPacer;
import dev.respite.internal.resilience4j.BreakerMirror;
import dev.respite.internal.resilience4j.RetryReporter;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ScopeState;
import dev.respite.internal.state.Turn;
import dev.respite.internal.sync.AppState;
import dev.respite.internal.sync.StoreAccess;
import dev.respite.internal.sync.Watcher;
import dev.respite.limit.Block;
import dev.respite.limit.Estimate;
import io.vavr.control.Either;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The parts of one guard, wired together, and the entry points that {@link Guard} passes on to. */
public final class Engine {
    final Settings settings;
    final Rulebook rules;
    final AppState state;
    final Events events;
    final Footprints footprints;
    final RetryReporter retries;
    final Gate gate;
    final Recorder recorder;
    final Waiters waiters = new Waiters();
    private final Operations operations;
    private final BreakerMirror breakers;
    private final AppPacer pacer;
    private final Watcher watcher = this::blockChanged;
    private final AtomicBoolean closed = new AtomicBoolean();

    public Engine(Settings settings) {
        String name = settings.name();
        this.settings = settings;
        rules = new Rulebook(settings.platform());
        events = new Events(name, settings.listeners());
        retries = new RetryReporter(name, settings.platform(), settings.retryRegistry());
        state = StoreAccess.of(settings.store()).open(name, settings.clock());
        breakers = new BreakerMirror(name, settings.platform(), settings.clock(), settings.circuitBreakerRegistry());
        pacer = new AppPacer(name, settings.rateLimiterRegistry(), settings.observeOnly());
        RouteMemory memory = new RouteMemory();
        Widening widening = new Widening(5);
        RateLearning rates = new RateLearning(this, widening);
        footprints = new Footprints(rules, memory, settings, rates, state.instance());
        gate = new Gate(this, breakers.forcedBuckets(), pacer);
        recorder = new Recorder(this, new Settlement(this, memory), new DailyRefusals(this, memory), widening, rates);
        operations = new Operations(this);

        state.local().watch(watcher);
        state.local().states().filter(loaded -> loaded.shown() != null).forEach(loaded -> mirror(loaded.key(), now()));
    }

    public Settings settings() {
        return settings;
    }

    public Operations operations() {
        return operations;
    }

    public void addListener(GuardListener listener) {
        events.add(listener);
    }

    public boolean isShared() {
        return state.isShared() && settings.store().isAvailable();
    }

    public <T extends @Nullable Object, E extends Exception> Either<Block, T> run(
            Call call, Guard.Send<T, E> send, boolean mayWait) throws E {
        return BlockingDriver.run(new Execution(this, call, mayWait), send);
    }

    public <T extends @Nullable Object> CompletableFuture<T> runAsync(
            Call call, Supplier<? extends CompletionStage<T>> send, Executor executor) {
        return AsyncDriver.run(new Execution(this, call, true), send, executor, unwanted -> {
            Reply reply = settings.replies().find(unwanted);
            if (reply != null) {
                reply.discard();
            }
        });
    }

    public Permit permit(Call call) {
        return new TwoStepPermit(new Execution(this, call, true));
    }

    public static Executor context() {
        return LambdaScope.context();
    }

    /** Tells, at any later time, whether a write inside the lambda that is running now may have taken effect. */
    public static BooleanSupplier writesInside() {
        LambdaScope scope = LambdaScope.current();
        return () -> scope != null && scope.wrote();
    }

    public Optional<Block> check(Call call) {
        return settings.observeOnly() ? Optional.empty() : blockOf(gate.admit(call, Ask.of(Ask.Mode.PEEK)));
    }

    /** Returns the block, unless the calls' cost has been set aside. */
    public Optional<Block> reserve(List<Call> calls) {
        requireOpen();
        Optional<Block> block = settings.observeOnly() ? Optional.empty() : blockOf(gate.reserve(calls));
        block.ifPresent(events::heldBack);
        return block;
    }

    private static Optional<Block> blockOf(Admission admission) {
        return admission.await() instanceof Denial denial ? Optional.of(denial.block()) : Optional.empty();
    }

    public Estimate estimate(Call call, long calls) {
        Footprint footprint = footprints.of(call);
        long now = now();
        return await(state.run(
                draft -> new Decision(footprint, Ask.of(Ask.Mode.PEEK).times(calls), draft, now).estimate()));
    }

    /** Gives up a job's turn or reservation, and returns whether it had one. */
    public boolean cancel(String job, boolean onlyReserved) {
        long now = now();
        return await(state.run(draft -> {
            Turn turn = draft.turn(job);
            if (turn == null || (onlyReserved && !turn.reserved())) {
                return false;
            }
            Bookings.leaveLines(draft, turn, now);
            draft.setTurn(job, null);
            return true;
        }));
    }

    /** Waits for a step, and throws what it threw. */
    static <T> T await(CompletableFuture<T> result) {
        try {
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    long now() {
        return settings.clock().millis();
    }

    /** Runs a step whose result no caller waits for. */
    CompletableFuture<Boolean> change(Consumer<Draft> step) {
        return state.run(draft -> {
                    step.accept(draft);
                    return true;
                })
                .exceptionally(fault -> {
                    Faults.log("changing the state", fault);
                    return false;
                });
    }

    private void blockChanged(Key key, @Nullable Hold before, @Nullable Hold after) {
        long now = now();
        mirror(key, now);
        events.blockChanged(key, before, after, now);
        if (before != null && before.isLive(now) && after == null) {
            released(key);
        }
        // Only a probe that has just left changes nothing for those who wait.
        if (after == null || !after.hasProbeOut(now)) {
            waiters.wakeFirst(key);
        }
    }

    void released(Key key) {
        events.released(key);
        waiters.wakeSleepers(key);
    }

    /** An open breaker could hold back the user's own decorators, so a guard that only observes opens none. */
    private void mirror(Key key, long now) {
        try {
            if (key.isAppWide() && !settings.observeOnly()) {
                breakers.show(key.bucket(), () -> blockedUntil(key), now);
            }
        } catch (RuntimeException e) {
            Faults.log("a circuit breaker", e);
        }
    }

    private OptionalLong blockedUntil(Key key) {
        ScopeState current = state.local().state(key);
        Hold hold = current == null ? null : current.shown();
        return hold == null ? OptionalLong.empty() : OptionalLong.of(hold.until());
    }

    boolean isClosed() {
        return closed.get();
    }

    void requireOpen() {
        if (isClosed()) {
            throw new IllegalStateException("The guard '" + settings.name() + "' is closed");
        }
    }

    public void close() {
        if (closed.compareAndSet(false, true)) {
            waiters.close();
            state.local().unwatch(watcher);
            StoreAccess.of(settings.store()).release(settings.name());
            breakers.close();
            pacer.close();
            retries.close();
        }
    }
}
