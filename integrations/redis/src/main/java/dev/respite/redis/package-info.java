/** Shares blocks and budgets across instances and restarts. */
@NullMarked
package dev.respite.redis;

import org.jspecify.annotations.NullMarked;
