package dev.respite;

import dev.respite.http.Call;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job that may be run many times, and must send each of its requests once. Every run starts from the top
 * and names the same steps in the same order. A step that an earlier run finished is not sent, and gives its result.
 *
 * <pre>{@code
 * steps.reserve(nCopies(tweets.size(), call));
 * for (String text : tweets) {
 *     steps.send(call, () -> x.tweet(text, steps.last()), x::idOf);
 * }
 * }</pre>
 *
 * <p>The job's progress is saved before each write leaves and after its reply, so even a run that dies in between leaves
 * a trace. Nothing here sleeps. Not thread-safe.
 *
 * @see Guard#steps
 */
public interface Steps extends AutoCloseable {
    /**
     * Sets aside room for those of the next steps that are still to be sent, as {@link Guard#reserve} does.
     *
     * @param calls one for each of the next steps, in their order
     * @throws BlockedException if there is no room for all; its {@code retryAt} is the turn at which there will be
     * @throws UnknownOutcomeException if an earlier run left a step's outcome unknown
     */
    void reserve(List<Call> calls);

    /**
     * Sends one request, unless an earlier run has. After any exception, the next step that is named is this one again.
     *
     * @param result what later steps and runs need of the response, such as the id of what was created
     * @return that result, from this run or an earlier one
     * @throws BlockedException if the call was held back or refused; run the job again at the block's {@code retryAt}
     * @throws UnknownOutcomeException if the platform may have carried out a write, in this run or an earlier one
     * @throws StepRejectedException if the lambda returned an error's reply, and the step is safe to send again
     * @throws E what the lambda threw, if the step is safe to send again: a read, a 4xx, or a write
     *     that a guarded client knows not to have left
     */
    <T extends @Nullable Object, E extends Exception> String send(
            Call call, Guard.Send<T, E> send, Function<? super T, String> result) throws E;

    /** A step of whose response nothing is needed. The response is closed. */
    <E extends Exception> void send(Call call, Guard.Send<?, E> send) throws E;

    /** The result of the step before the one that is being sent, or is next; null at the first. */
    @Nullable
    String last();

    /** The results of all the steps that are done, in this run or an earlier one. */
    List<String> results();

    /** Gives back the room that is left of a reservation, unless a block stopped the job midway. */
    @Override
    void close();
}
