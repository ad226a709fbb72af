/** Finds the reply in whatever a call returned or threw. */
@NullMarked
package dev.respite.internal.replies;

import org.jspecify.annotations.NullMarked;
