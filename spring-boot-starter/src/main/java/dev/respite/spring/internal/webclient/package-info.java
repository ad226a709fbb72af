/** Guards WebClient. */
@NullMarked
package dev.respite.spring.internal.webclient;

import org.jspecify.annotations.NullMarked;
