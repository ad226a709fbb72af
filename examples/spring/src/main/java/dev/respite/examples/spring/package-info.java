/** Runnable Spring Boot applications. */
@NullMarked
package dev.respite.examples.spring;

import org.jspecify.annotations.NullMarked;
