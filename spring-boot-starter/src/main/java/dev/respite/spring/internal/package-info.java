/** Makes a guard of each app, and finds the guard of a request. Nothing in or below this package is API. */
@NullMarked
package dev.respite.spring.internal;

import org.jspecify.annotations.NullMarked;
