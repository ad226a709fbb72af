/** A cross-posting job on stock Resilience4j, with and without Respite. */
@NullMarked
package dev.respite.examples.demo;

import org.jspecify.annotations.NullMarked;
