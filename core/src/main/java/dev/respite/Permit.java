package dev.respite;

import dev.respite.limit.Block;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Leave to send one request, for clients whose filters split the request from its response. Take it with {@link
 * Guard#permit}, send, and {@link #record} what came back. One that is never recorded lapses after 30 seconds.
 */
public interface Permit {
    /**
     * Learns from the end of the request. A reply that is a refusal is closed.
     *
     * @param outcome a {@link dev.respite.http.Reply}, a client's own response, or the exception that it threw
     * @return the block if the platform refused the call, which is then safe to send again
     */
    Optional<Block> record(@Nullable Object outcome);

    /**
     * After a refusal, waits as {@link Guard#execute} would, and makes this permit good for one more send.
     *
     * @throws BlockedException for a stop, a longer wait, the last attempt, or a one-shot body
     */
    void renew();

    /** Gives back a permit whose request was never sent. After {@link #record} it does nothing. */
    void cancel();
}
