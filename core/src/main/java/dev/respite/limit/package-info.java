/** Blocks and budget counts, and the store that keeps them. */
@NullMarked
package dev.respite.limit;

import org.jspecify.annotations.NullMarked;
