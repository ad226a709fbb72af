package dev.respite.internal.steps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.respite.BlockedException;
import dev.respite.Guard;
import dev.respite.Reservation;
import dev.respite.StepRejectedException;
import dev.respite.Steps;
import dev.respite.UnknownOutcomeException;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.Causes;
import dev.respite.internal.execution.Engine;
import dev.respite.internal.replies.Replies;
import dev.respite.limit.Block;
import io.vavr.control.Either;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Replays a job's finished steps and sends the rest. A write is saved as unknown once the guard has admitted it and
 * before it leaves, and stays so unless something proves what became of it. A call that is held back saves nothing.
 */
public final class JobRun implements Steps {
    private static final int ERROR_BYTES = 8 * 1024;

    private final Guard guard;
    private final Replies replies;
    private final String job;
    private final Consumer<String> save;

    private Progress progress;

    /** How many steps this run has been through, whether it sent them or not. */
    private int position;

    private @Nullable Reservation reservation;
    private boolean blocked;

    /** Whether a guarded client inside the latest step has sent a write that the platform did not turn down. */
    private BooleanSupplier wrote = () -> false;

    public JobRun(Guard guard, Replies replies, String job, @Nullable String progress, Consumer<String> save) {
        if (job.isBlank()) {
            throw new IllegalArgumentException("A job with steps needs an id");
        }
        this.guard = guard;
        this.replies = replies;
        this.job = job;
        this.progress = Progress.parse(progress);
        this.save = requireNonNull(save, "save");
    }

    @Override
    public void reserve(List<Call> calls) {
        List<Call> left = calls.stream()
                .skip(results().size() - position)
                .map(call -> call.job(job))
                .toList();
        if (!left.isEmpty()) {
            requireKnown();
        }
        // One call goes whole or not at all as it is.
        if (left.size() > 1) {
            reservation = guard.reserve(left).getOrElseThrow(this::stop);
        }
    }

    @Override
    public <E extends Exception> void send(Call call, Guard.Send<?, E> send) throws E {
        send(call, send, response -> {
            Reply reply = replies.find(response);
            if (reply != null) {
                reply.discard();
            }
            return "";
        });
    }

    @Override
    public <T extends @Nullable Object, E extends Exception> String send(
            Call call, Guard.Send<T, E> send, Function<? super T, String> result) throws E {
        if (position == results().size()) {
            requireKnown();
            advance(progress.plus(resultOf(attempt(call.job(job), send), result)));
        }
        return results().get(position++);
    }

    private <T extends @Nullable Object, E extends Exception> T attempt(Call call, Guard.Send<T, E> send) throws E {
        Either<Block, T> outcome;
        try {
            outcome = guard.attempt(call, () -> {
                if (!call.isRead()) {
                    advance(progress.withUnknown(true));
                }
                wrote = Engine.writesInside();
                return send.send();
            });
        } catch (Exception failure) {
            if (progress.unknown() && !changedNothing(failure)) {
                throw unknown(failure);
            }
            notCarriedOut();
            throw failure;
        }
        if (outcome.isLeft()) {
            notCarriedOut();
            throw stop(outcome.getLeft());
        }
        return outcome.get();
    }

    private <T extends @Nullable Object> String resultOf(T response, Function<? super T, String> result) {
        Reply reply = replies.find(response);
        if (reply != null && reply.status() >= 300) {
            StepRejectedException error = new StepRejectedException(reply.status(), drain(reply));
            if (progress.unknown() && !isTurnedDown(reply)) {
                throw new UnknownOutcomeException(results(), new IOException(error.getMessage()));
            }
            notCarriedOut();
            throw error;
        }
        try {
            return requireNonNull(result.apply(response), "A step's result must not be null");
        } catch (RuntimeException e) {
            throw progress.unknown() ? unknown(e) : e;
        }
    }

    private boolean changedNothing(Exception failure) {
        Reply reply = replies.find(failure);
        if (reply != null) {
            return isTurnedDown(reply);
        }
        return !wrote.getAsBoolean() && (Causes.blockIn(failure) != null || Causes.isMarkedUnsent(failure));
    }

    /** The 4xx may answer a later request than the write, which only a guarded client inside has seen. */
    private boolean isTurnedDown(Reply reply) {
        return reply.status() / 100 == 4 && !reply.isRedirected() && !wrote.getAsBoolean();
    }

    private static String drain(Reply reply) {
        try (InputStream body = reply.open(ERROR_BYTES)) {
            return new String(body.readAllBytes(), UTF_8);
        } catch (IOException | RuntimeException unreadable) {
            return "";
        } finally {
            reply.discard();
        }
    }

    private void requireKnown() {
        if (progress.unknown()) {
            throw unknown(null);
        }
    }

    private UnknownOutcomeException unknown(@Nullable Exception cause) {
        if (cause instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        return new UnknownOutcomeException(results(), cause);
    }

    private void notCarriedOut() {
        if (progress.unknown()) {
            advance(progress.withUnknown(false));
        }
    }

    /** If saving fails, this run goes by what was last saved, as the next will. */
    private void advance(Progress next) {
        save.accept(next.toText());
        progress = next;
    }

    private BlockedException stop(Block block) {
        blocked = true;
        return new BlockedException(block);
    }

    @Override
    public @Nullable String last() {
        return position == 0 ? null : results().get(position - 1);
    }

    @Override
    public List<String> results() {
        return progress.results();
    }

    @Override
    public void close() {
        if (reservation != null && !blocked) {
            reservation.close();
        }
    }
}
