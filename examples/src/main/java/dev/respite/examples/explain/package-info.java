/** Reads a saved reply and says which limit it shows. */
@NullMarked
package dev.respite.examples.explain;

import org.jspecify.annotations.NullMarked;
