/** One call's way through a guard: admit it, send it, and learn from its reply. */
@NullMarked
package dev.respite.internal.execution;

import org.jspecify.annotations.NullMarked;
