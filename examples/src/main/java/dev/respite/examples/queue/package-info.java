/** A scheduler as it is run in production: db-scheduler in two processes, for tenants who share one app's limit. */
@NullMarked
package dev.respite.examples.queue;

import org.jspecify.annotations.NullMarked;
