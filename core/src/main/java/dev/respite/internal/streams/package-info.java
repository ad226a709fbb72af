/** Bounds the waits of blocking streams. */
@NullMarked
package dev.respite.internal.streams;

import org.jspecify.annotations.NullMarked;
