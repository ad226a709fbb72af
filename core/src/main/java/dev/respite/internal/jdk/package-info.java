/** The JDK's {@code HttpClient} behind a guard. */
@NullMarked
package dev.respite.internal.jdk;

import org.jspecify.annotations.NullMarked;
