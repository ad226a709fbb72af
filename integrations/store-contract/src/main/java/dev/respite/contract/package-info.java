/** The tests that every store must pass. */
@NullMarked
package dev.respite.contract;

import org.jspecify.annotations.NullMarked;
