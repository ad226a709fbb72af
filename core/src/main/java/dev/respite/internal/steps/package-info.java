/** Jobs that send each of their requests once, however often they are run. */
@NullMarked
package dev.respite.internal.steps;

import org.jspecify.annotations.NullMarked;
