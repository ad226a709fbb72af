/** Where Respite meets Resilience4j: its configurations, and the instances in a user's registries. */
@NullMarked
package dev.respite.internal.resilience4j;

import org.jspecify.annotations.NullMarked;
