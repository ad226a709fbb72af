/** Runs a guard against a real nginx, whose limit no reply states. */
@NullMarked
package dev.respite.benchmarks.nginx;

import org.jspecify.annotations.NullMarked;
