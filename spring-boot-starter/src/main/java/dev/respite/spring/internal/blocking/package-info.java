/** Guards RestClient and RestTemplate. */
@NullMarked
package dev.respite.spring.internal.blocking;

import org.jspecify.annotations.NullMarked;
