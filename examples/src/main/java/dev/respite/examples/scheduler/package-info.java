/** A job queue that publishes for many accounts through guards. */
@NullMarked
package dev.respite.examples.scheduler;

import org.jspecify.annotations.NullMarked;
