/**
 * Guarded jobs on db-scheduler, JobRunr and Quartz. A held job goes back into its queue for its turn, is woken if its
 * block is released, and keeps its progress in its own data, so that no step is sent twice. Bring your queue's library.
 */
@NullMarked
package dev.respite.queues;

import org.jspecify.annotations.NullMarked;
