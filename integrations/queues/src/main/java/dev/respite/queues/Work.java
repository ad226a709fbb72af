package dev.respite.queues;

import dev.respite.Steps;

/** What a job does. It is run from the top each time that the job comes back, so every write must be one of its steps. */
@FunctionalInterface
public interface Work {
    /**
     * Runs the job. Let a {@link dev.respite.BlockedException} pass: it puts the job back into the queue.
     *
     * @param payload the text that the job was scheduled with, such as a post's id or its JSON
     */
    void run(String payload, Steps steps) throws Exception;
}
