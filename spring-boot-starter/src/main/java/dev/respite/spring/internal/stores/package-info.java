/** Makes the store that {@code respite.store} names. */
@NullMarked
package dev.respite.spring.internal.stores;

import org.jspecify.annotations.NullMarked;
