package dev.respite.queues;

import java.io.Serializable;

/**
 * What a {@link DbSchedulerTask} keeps in a job's {@code task_data}.
 *
 * @param payload the text that the job was scheduled with
 * @param progress the steps that it has sent, as {@link dev.respite.Guard#steps} saves them; empty before the first
 * @param heldBy stands for the block that put it back into the queue; empty if none did
 */
public record JobData(String payload, String progress, String heldBy) implements Serializable {}
