/** Binds the {@code respite.*} properties, and refuses those that are wrong. */
@NullMarked
package dev.respite.spring.internal.properties;

import org.jspecify.annotations.NullMarked;
