/** Simulated platforms and a settable clock, for tests of code that calls social-media APIs. */
@NullMarked
package dev.respite.testkit;

import org.jspecify.annotations.NullMarked;
