/** Reads the exceptions of RestFB, Google's API client, Twitter4J and Feign. */
@NullMarked
package dev.respite.sdks;

import org.jspecify.annotations.NullMarked;
