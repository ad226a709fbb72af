/** Evaluates a platform's table: where a call stands, and what a reply means. Start at {@link dev.respite.internal.rules.Rulebook}. Not API. */
@NullMarked
package dev.respite.internal.rules;

import org.jspecify.annotations.NullMarked;
