/** Reads and guards the platforms' SDKs, Apache HttpClient, JAX-RS and Feign. Each is an optional dependency. */
@NullMarked
package dev.respite.sdks;

import org.jspecify.annotations.NullMarked;
