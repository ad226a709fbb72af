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
    private static final long CANCEL_CHECK = 20;

    private final Guard guard;
    private final Call call;
    private final Interceptor.Chain chain;
    private final Thread owner = Thread.currentThread();
    private final Queue<Runnable> steps = new ConcurrentLinkedQueue<>();

    /** A future and not a lock, so that a fork-join pool makes up for a worker that waits here. */
    private volatile CompletableFuture<Boolean> bell = new CompletableFuture<>();

    /** From the start of a send until the guard discards its reply as a refusal. */
    private volatile boolean mayHaveTakenEffect;

    // Only the owner touches these.
    private @Nullable Response response;
    private @Nullable Throwable sendFailure;

    GuardedCall(Guard guard, Call call, Interceptor.Chain chain) {
        this.guard = guard;
        this.call = call;
        this.chain = chain;
    }

    Response run() throws IOException {
        CompletableFuture<Reply> result = guard.executeAsync(call, this::send, this::handToOwner);
        if (!result.isDone()) {
            serveUntilDone(result);
        }
        try {
            result.join();
            return requireNonNull(response);
        } catch (CompletionException e) {
            throw translate(requireNonNull(e.getCause()));
        }
    }

    private void handToOwner(Runnable step) {
        steps.add(step);
        bell.complete(true);
    }

    private CompletableFuture<Reply> send() {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        try {
            mayHaveTakenEffect = true;
            response = chain.proceed(chain.request());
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

    private void serveUntilDone(CompletableFuture<Reply> result) throws IOException {
        var unused = result.whenComplete((reply, failure) -> bell.complete(true));
        while (true) {
            // Renewed before the checks, so that a ring after them is heard.
            bell = new CompletableFuture<>();
            if (result.isDone()) {
                return;
            }
            // Read first, since a cancel discards a late success too.
            boolean unsent = !mayHaveTakenEffect;
            if ((chain.call().isCanceled() || owner.isInterrupted()) && result.cancel(false)) {
                throw abandoned(unsent ? guard.check(call) : Optional.empty());
            }
            Runnable step = steps.poll();
            if (step != null) {
                step.run();
            } else {
                awaitBell();
            }
        }
    }

    private void awaitBell() {
        try {
            bell.get(CANCEL_CHECK, MILLISECONDS);
        } catch (InterruptedException e) {
            owner.interrupt();
        } catch (TimeoutException | ExecutionException e) {
            // Time to look at the flag again.
        }
    }

    /** As with {@link Guard#execute}, a caller that stops waiting gets the block, so that its call is not lost. */
    private IOException abandoned(Optional<Block> waitedFor) {
        return waitedFor
                .<IOException>map(block -> new BlockedIOException(new BlockedException(block)))
                .orElseGet(() -> owner.isInterrupted()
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
