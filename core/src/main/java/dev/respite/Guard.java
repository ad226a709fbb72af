package dev.respite;

import static java.util.Objects.requireNonNull;

import dev.respite.Admission.Denial;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.jdk.GuardedHttpClient;
import dev.respite.internal.parse.Times;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.limit.Hold;
import dev.respite.limit.Ledger;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Platform;
import dev.respite.platform.Scope;
import io.vavr.control.Either;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Guards one registered app's calls, for any number of accounts. <b>A guarded lambda sends one request</b>, since a
 * refusal repeats all of it.
 *
 * <p>A guard remembers each block and budget, and holds back exactly the calls that the platform would refuse. A call
 * is sent again, or comes back as a {@link Block}, only if it was never sent or the platform refused it. Timeouts, I/O
 * errors and outages pass through untouched. Thread-safe.
 *
 * <pre>{@code
 * Guard guard = Guard.builder(Platforms.X).name("x-prod").build();
 * guard.attempt(Call.of("POST", uri).account("42"), () -> http.send(request, ofString()))
 *         .peekLeft(block -> jobs.reschedule(job, block.retryAt()));
 * }</pre>
 */
public final class Guard {
    /** Sends one request. It may return a {@link Reply} or a client's own response, or throw an SDK's exception. */
    @FunctionalInterface
    public interface Send<T extends @Nullable Object, E extends Exception> {
        T send() throws E;
    }

    private final Engine engine;

    Guard(Engine engine) {
        this.engine = engine;
    }

    public static GuardBuilder builder(Platform platform) {
        return new GuardBuilder(platform);
    }

    public String name() {
        return engine.name;
    }

    /** The platform, with this guard's changes to its rules and budgets. */
    public Platform platform() {
        return engine.platform;
    }

    /**
     * Sends one request at most once, and never sleeps.
     *
     * @return the lambda's result, or the block if the call was held back or refused
     * @throws E what the lambda threw, unless that was a refusal
     */
    public <T extends @Nullable Object, E extends Exception> Either<Block, T> attempt(Call call, Send<T, E> send)
            throws E {
        return BlockingDriver.run(new Execution(engine, call, false), requireNonNull(send, "send"));
    }

    /**
     * Sends one request, sitting out waits up to {@code maxWait} in all and sending again after a refusal.
     *
     * @throws BlockedException for a stop, a longer wait, a refusal of the last attempt, or an interrupt while waiting,
     *     which leaves the thread's flag set
     * @throws E what the lambda threw, unless that was a refusal
     */
    public <T extends @Nullable Object, E extends Exception> T execute(Call call, Send<T, E> send) throws E {
        return BlockingDriver.run(new Execution(engine, call, true), requireNonNull(send, "send"))
                .getOrElseThrow(BlockedException::new);
    }

    /**
     * As {@link #execute}, holding no thread while it waits. Cancelling the future ends the wait or the request. After
     * a wait the supplier runs on the common pool, so it must not block.
     */
    public <T extends @Nullable Object> CompletableFuture<T> executeAsync(
            Call call, Supplier<? extends CompletionStage<T>> send) {
        return executeAsync(call, send, ForkJoinPool.commonPool());
    }

    /** As {@link #executeAsync(Call, Supplier)}, going on after each wait on an executor of your own. */
    public <T extends @Nullable Object> CompletableFuture<T> executeAsync(
            Call call, Supplier<? extends CompletionStage<T>> send, Executor executor) {
        return AsyncDriver.run(new Execution(engine, call, true), requireNonNull(send, "send"), executor, unwanted -> {
            Reply reply = engine.replies.find(unwanted);
            if (reply != null) {
                reply.discard();
            }
        });
    }

    /** A supplier that {@linkplain #execute executes} the call each time it is asked. */
    public <T extends @Nullable Object> Supplier<T> decorateSupplier(Call call, Supplier<T> send) {
        return () -> execute(call, send::get);
    }

    /** The block that would hold the call back now. It sends nothing, spends nothing and takes no probe. */
    public Optional<Block> check(Call call) {
        return !engine.observeOnly
                        && engine.gate
                                        .admit(requireNonNull(call, "call"), Ledger.Mode.PEEK)
                                        .await()
                                instanceof Denial denial
                ? Optional.of(denial.block())
                : Optional.empty();
    }

    /** A client that {@linkplain #execute executes} every request, with a digest of its token as the account. */
    public HttpClient wrap(HttpClient client) {
        return wrap(client, (request, call) -> call);
    }

    /** As {@link #wrap(HttpClient)}, with a function that may give each call its account, priority or cost. */
    public HttpClient wrap(HttpClient client, BiFunction<HttpRequest, Call, Call> describe) {
        return new GuardedHttpClient(this, client, describe);
    }

    /**
     * For authors of client adapters. A guarded client knows that it is inside a guarded lambda by the thread. If the
     * client moves the request to another thread, take this where the request is made and run the guarded part in it.
     */
    public static Executor context() {
        return Nest.context();
    }

    /** The live blocks, soonest end first. Spent budgets are under {@link #budgets()}. */
    public List<Block> blocks() {
        return blocks(scope -> true);
    }

    /** The live blocks whose scope passes a filter, such as {@code Scope::isAppWide}. */
    public List<Block> blocks(Predicate<Scope> filter) {
        long now = engine.clock.millis();
        engine.ledger.tidy(now);
        return engine.ledger.holds().stream()
                .filter(hold -> hold.isLive(now) && filter.test(hold.scope()))
                .sorted(Comparator.comparingLong(Hold::until))
                .map(hold -> hold.toBlock(now))
                .toList();
    }

    /**
     * Stops a scope's calls until an instant at most 35 days away. Like any block, it cannot shorten one that stands.
     */
    public void hold(Scope scope, Instant until) {
        Instant now = engine.clock.instant();
        if (!until.isAfter(now) || until.isAfter(now.plusMillis(Times.HORIZON))) {
            throw new IllegalArgumentException("A hold must end within the next 35 days, not at " + until);
        }
        long end = until.toEpochMilli();
        engine.ledger.merge(
                new Hold(scope, Kind.STOP, "operator", Basis.STATED, end, 0, end + Hold.LEASE, 0), now.toEpochMilli());
    }

    /** Ends the block on exactly this scope, with no probe. Returns whether there was one. */
    public boolean release(Scope scope) {
        long now = engine.clock.millis();
        Hold hold = engine.ledger.hold(scope);
        engine.ledger.release(scope, now);
        return hold != null && hold.isLive(now);
    }

    /** Every budget count in use. With a shared store, those that this instance has used. */
    public List<Allowance> budgets() {
        return budgets(scope -> true);
    }

    /** The budget counts whose scope passes a filter, such as {@code Scope::isAppWide}. */
    public List<Allowance> budgets(Predicate<Scope> filter) {
        long now = engine.clock.millis();
        engine.ledger.tidy(now);
        return engine.budgets.allowances(filter, now);
    }

    /** What is left of each known budget that the call draws on. */
    public List<Allowance> budgets(Call call) {
        long now = engine.clock.millis();
        return engine.budgets.allowances(engine.budgets.charges(call, now), now);
    }

    @Override
    public String toString() {
        return "Guard " + engine.name + " (" + engine.platform + ")";
    }
}
