/** Measurements of the Redis store. */
@NullMarked
package dev.respite.benchmarks.redis;

import org.jspecify.annotations.NullMarked;
