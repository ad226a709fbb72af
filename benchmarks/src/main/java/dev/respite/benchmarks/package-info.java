/** Microbenchmarks and simulated workloads. */
@NullMarked
package dev.respite.benchmarks;

import org.jspecify.annotations.NullMarked;
