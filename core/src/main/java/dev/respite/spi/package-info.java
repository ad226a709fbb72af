/** What a store or a client adapter implements. */
@NullMarked
package dev.respite.spi;

import org.jspecify.annotations.NullMarked;
