/** Keeps an app's state in memory and in step with a shared store: caching, batching and outages. */
@NullMarked
package dev.respite.internal.sync;

import org.jspecify.annotations.NullMarked;
