/** What a guarded call costs in time and heap, beside its peers. */
@NullMarked
package dev.respite.benchmarks.cost;

import org.jspecify.annotations.NullMarked;
