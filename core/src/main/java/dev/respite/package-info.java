/** The entry points: {@link dev.respite.Respite} for stock Resilience4j, {@link dev.respite.Guard} for many accounts. */
@NullMarked
package dev.respite;

import org.jspecify.annotations.NullMarked;
