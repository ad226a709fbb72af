package dev.respite.okhttp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import okhttp3.Interceptor;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way through a guard. Only an interrupt ends a wait in {@link Guard#execute}, and OkHttp cancels by
 * a flag. So the guard runs asynchronously, while the interceptor's thread watches that flag and does all the sending.
 */
final class GuardedCall {
    /** How soon a wait ends after a cancel or the call's timeout, in milliseconds. */
    static final long CANCEL_CHECK = 20;

    /** A wait that no block explains may be one trip to the store, which is not worth a new run of the call. */
    private static final long SHORT_WAIT = MILLISECONDS.toNanos(100);

    private final Guard guard;
    private final Call call;
    private final Queue<Runnable> steps = new ConcurrentLinkedQueue<>();

    /** A future and not a lock, so that a fork-join pool makes up for a worker that waits here. */
    private volatile CompletableFuture<Boolean> bell = new CompletableFuture<>();

    /** From the start of a send until the guard discards its reply as a refusal. */
    private volatile boolean mayHaveTakenEffect;

    // Only the thread in run() touches these.
    private Interceptor.@Nullable Chain chain;
    private @Nullable CompletableFuture<Reply> result;
    private @Nullable Response response;
    private @Nullable Throwable sendFailure;

    GuardedCall(Guard guard, Call call) {
        this.guard = guard;
        this.call = call;
    }

    /**
     * Starts the request, or goes on with it on a later run's chain.
     *
     * @param mayStepAside whether to return null in place of waiting. Run it again once it is {@link #due()}.
     */
    @Nullable
    Response run(Interceptor.Chain chain, boolean mayStepAside) throws IOException {
        this.chain = chain;
        if (result == null) {
            result = guard.executeAsync(call, this::send, this::handToOwner);
            var _ = result.whenComplete((reply, failure) -> bell.complete(true));
        }
        if (!result.isDone() && !serve(result, chain.call(), mayStepAside)) {
            return null;
        }
        try {
            result.join();
            return requireNonNull(response);
        } catch (CompletionException e) {
            throw translate(requireNonNull(e.getCause()));
        }
    }

    /** Completes when a call that has stepped aside has something to do. */
    CompletableFuture<?> due() {
        return bell;
    }

    boolean isFor(Guard otherGuard, Call other) {
        return guard.equals(otherGuard)
                && call.method().equals(other.method())
                && call.uri().equals(other.uri())
                && call.account().equals(other.account());
    }

    /** Gives up the turn of a call that has stepped aside. */
    void abandon() {
        requireNonNull(result).cancel(false);
    }

    private void handToOwner(Runnable step) {
        steps.add(step);
        bell.complete(true);
    }

    private CompletableFuture<Reply> send() {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        try {
            mayHaveTakenEffect = true;
            response = requireNonNull(chain).proceed(chain.request());
            Reply received = Responses.replyOf(response, response.body());
            reply.complete(received.to(call).closing(() -> {
                mayHaveTakenEffect = false;
                received.discard();
            }));
        } catch (IOException | RuntimeException | Error e) {
            sendFailure = e;
            reply.completeExceptionally(e);
        }
        return reply;
    }

    /** Runs the guard's steps on this thread. Returns true when the result is done, or false to step aside. */
    private boolean serve(CompletableFuture<Reply> result, okhttp3.Call run, boolean mayStepAside) throws IOException {
        long idleSince = System.nanoTime();
        while (true) {
            // Renewed before the checks, so that a ring after them is heard.
            bell = new CompletableFuture<>();
            if (result.isDone()) {
                return true;
            }
            // Read first, since a cancel discards a late success too.
            boolean unsent = !mayHaveTakenEffect;
            if ((run.isCanceled() || Thread.currentThread().isInterrupted()) && result.cancel(false)) {
                throw abandoned(unsent ? guard.check(call) : Optional.empty());
            }
            Runnable step = steps.poll();
            if (step != null) {
                step.run();
                idleSince = System.nanoTime();
            } else if (mayStepAside && unsent && isInForAWait(idleSince)) {
                return false;
            } else {
                awaitBell();
            }
        }
    }

    private boolean isInForAWait(long idleSince) {
        return System.nanoTime() - idleSince > SHORT_WAIT || guard.check(call).isPresent();
    }

    private void awaitBell() {
        try {
            bell.get(CANCEL_CHECK, MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (TimeoutException | ExecutionException e) {
            // Time to look at the flag again.
        }
    }

    /** As with {@link Guard#execute}, a caller that stops waiting gets the block, so that its call is not lost. */
    private IOException abandoned(Optional<Block> waitedFor) {
        return waitedFor
                .<IOException>map(block -> new BlockedIOException(new BlockedException(block)))
                .orElseGet(() -> Thread.currentThread().isInterrupted()
                        ? new InterruptedIOException("interrupted")
                        : new IOException("Canceled"));
    }

    /** What the chain threw stays as it is. The guard's own exceptions become checked, for the sake of a callback. */
    private IOException translate(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RuntimeException unchecked && unchecked.equals(sendFailure)) {
            throw unchecked;
        }
        if (failure instanceof BlockedException blocked) {
            return new BlockedIOException(blocked);
        }
        return failure instanceof IOException io ? io : new IOException(failure.getMessage(), failure);
    }
}
