/** The keys under {@code respite}, as records that core and Spring Boot both bind, and what they build. */
@NullMarked
package dev.respite.internal.config;

import org.jspecify.annotations.NullMarked;
