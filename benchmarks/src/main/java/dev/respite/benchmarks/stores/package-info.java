/** Measures the shared stores beside Bucket4j's, on servers of their own. */
@NullMarked
package dev.respite.benchmarks.stores;

import org.jspecify.annotations.NullMarked;
