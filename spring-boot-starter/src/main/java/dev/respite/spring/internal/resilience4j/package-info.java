/** Tunes the Resilience4j instances that have the name of an app. */
@NullMarked
package dev.respite.spring.internal.resilience4j;

import org.jspecify.annotations.NullMarked;
