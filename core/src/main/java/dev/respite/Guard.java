package dev.respite;

import static java.util.Objects.requireNonNull;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.execution.Engine;
import dev.respite.internal.jdk.GuardedHttpClient;
import dev.respite.internal.steps.JobRun;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.limit.Estimate;
import dev.respite.limit.WaitingLine;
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
import java.util.function.Consumer;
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
public final class Guard implements AutoCloseable {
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
        return engine.settings().name();
    }

    /** The platform, with this guard's changes to its rules and budgets. */
    public Platform platform() {
        return engine.settings().platform();
    }

    /**
     * Sends one request at most once, and never sleeps. If the call names a {@linkplain Call#job job} and is held back,
     * the block's {@code retryAt} is that job's own turn.
     *
     * @return the lambda's result, or the block if the call was held back or refused
     * @throws E what the lambda threw, unless that was a refusal
     */
    public <T extends @Nullable Object, E extends Exception> Either<Block, T> attempt(Call call, Send<T, E> send)
            throws E {
        return engine.run(call, requireNonNull(send, "send"), false);
    }

    /**
     * Sends one request, sitting out waits up to {@code maxWait} in all and sending again after a refusal.
     *
     * @throws BlockedException for a stop, a longer wait, a refusal of the last attempt, or an interrupt while waiting,
     *     which leaves the thread's flag set
     * @throws E what the lambda threw, unless that was a refusal
     */
    public <T extends @Nullable Object, E extends Exception> T execute(Call call, Send<T, E> send) throws E {
        return engine.run(call, requireNonNull(send, "send"), true).getOrElseThrow(BlockedException::new);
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
        return engine.runAsync(call, requireNonNull(send, "send"), executor);
    }

    /**
     * The two-step form of {@link #execute}, for a client whose filters split the request from its response.
     *
     * @throws BlockedException as {@code execute} does
     */
    public Permit permit(Call call) {
        return engine.permit(call);
    }

    /**
     * Sets aside room for several calls of one job, for all of them or for none, so that a thread or a post with its
     * media is not cut off halfway. It never sleeps. The job then makes the calls as usual, and they spend from that room.
     * Only limits that are known can be reserved from, and the platform may still refuse a call.
     *
     * @param calls one or more, all with the same {@linkplain Call#job job}; repeat a call that is made several times
     * @return the reservation; or the block, whose {@code retryAt} is the turn at which there is room for all
     */
    public Either<Block, Reservation> reserve(List<Call> calls) {
        String job = calls.isEmpty() ? "" : calls.get(0).job();
        if (job.isEmpty() || !calls.stream().allMatch(call -> call.job().equals(job))) {
            throw new IllegalArgumentException("A reservation needs one or more calls that all name the same job");
        }
        Optional<Block> block = engine.reserve(calls);
        return block.isPresent() ? Either.left(block.get()) : Either.right(() -> engine.cancel(job, true));
    }

    /**
     * Starts a run of a job that sends each of its requests once, however often it is run. Its calls take the job's id.
     *
     * @param progress the last text that {@code save} was given for this job, or null for its first run
     * @param save stores the text with the job, and returns once that would outlast a crash
     */
    public Steps steps(String job, @Nullable String progress, Consumer<String> save) {
        return new JobRun(this, engine.settings().replies(), job, progress, save);
    }

    /** Adds a listener that could not be given to the builder, because it needs the guard. */
    public void addListener(GuardListener listener) {
        engine.addListener(requireNonNull(listener, "listener"));
    }

    /** Gives up the turn or the reservation of a job that will not come back. Returns whether it had one. */
    public boolean cancel(String job) {
        return engine.cancel(requireNonNull(job, "job"), false);
    }

    /** When so many more such calls would be through, behind all that are waiting. It spends and books nothing. */
    public Estimate estimate(Call call, long calls) {
        if (calls < 1 || calls > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("An estimate is for 1 to " + Integer.MAX_VALUE + " calls, not " + calls);
        }
        return engine.estimate(requireNonNull(call, "call"), calls);
    }

    /** A supplier that {@linkplain #execute executes} the call each time it is asked. */
    public <T extends @Nullable Object> Supplier<T> decorateSupplier(Call call, Supplier<T> send) {
        return () -> execute(call, send::get);
    }

    /**
     * The block that would hold the call back now. For a job, its {@code retryAt()} is the turn that the job has or would
     * get. It sends nothing, spends nothing, books nothing and takes no probe.
     */
    public Optional<Block> check(Call call) {
        return engine.check(requireNonNull(call, "call"));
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
        return Engine.context();
    }

    /** The live blocks, soonest end first. Of spent budgets, they include only the app's daily quotas. */
    public List<Block> blocks() {
        return blocks(scope -> true);
    }

    /** The live blocks whose scope passes a filter, such as {@code Scope::isAppWide}. */
    public List<Block> blocks(Predicate<Scope> filter) {
        return engine.operations()
                .blocks(filter)
                .sorted(Comparator.comparing(Block::until))
                .toList();
    }

    /** How many live blocks have a scope that passes a filter. */
    public long countBlocks(Predicate<Scope> filter) {
        return engine.operations().blocks(filter).count();
    }

    /**
     * Stops a scope's calls until an instant at most 35 days away. Like any block, it cannot shorten one that stands.
     *
     * @throws IllegalArgumentException if no call can be in the scope's bucket
     */
    public void hold(Scope scope, Instant until) {
        engine.operations().hold(scope, until);
    }

    /** Ends the block on exactly this scope with no probe, and forgets its spent budgets. Returns whether it had either. */
    public boolean release(Scope scope) {
        return engine.operations().release(scope);
    }

    /** Every budget count in use. With a shared store, the app's named quotas and the counts that this instance has used. */
    public List<Allowance> budgets() {
        return budgets(scope -> true);
    }

    /** The budget counts whose scope passes a filter, such as {@code Scope::isAppWide}. */
    public List<Allowance> budgets(Predicate<Scope> filter) {
        return engine.operations().budgets(filter);
    }

    /** What is left of each known budget that the call draws on. */
    public List<Allowance> budgets(Call call) {
        return engine.operations().budgets(call);
    }

    /** The lines in which held calls have turns, longest first. With a shared store, as this instance last saw them. */
    public List<WaitingLine> lines() {
        return engine.operations().lines();
    }

    /** Whether other instances will hear of a hold that is set now: the store is a shared one, and available. */
    public boolean isShared() {
        return engine.isShared();
    }

    /**
     * Frees what the guard holds in its store and in Resilience4j's registries. Callers that are waiting get their
     * block, calls in flight end as usual, and new calls throw {@link IllegalStateException}. The store stays open.
     */
    @Override
    public void close() {
        engine.close();
    }

    @Override
    public String toString() {
        return "Guard " + name() + " (" + platform() + ")";
    }
}
