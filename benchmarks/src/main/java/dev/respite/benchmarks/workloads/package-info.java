/** Runs backlogs of jobs against the simulated platforms in simulated time, with Respite and without. */
@NullMarked
package dev.respite.benchmarks.workloads;

import org.jspecify.annotations.NullMarked;
