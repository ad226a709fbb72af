/** Not part of the API: anything in this package or below it may change in any release. */
@NullMarked
package dev.respite.internal;

import org.jspecify.annotations.NullMarked;
