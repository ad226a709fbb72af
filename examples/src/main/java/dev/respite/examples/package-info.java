/** Runnable programs, and the snippets of the docs. */
@NullMarked
package dev.respite.examples;

import org.jspecify.annotations.NullMarked;
