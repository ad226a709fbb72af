/** Blocks, counts and lines: immutable values with pure transitions. Times are epoch milliseconds. */
@NullMarked
package dev.respite.internal.state;

import org.jspecify.annotations.NullMarked;
