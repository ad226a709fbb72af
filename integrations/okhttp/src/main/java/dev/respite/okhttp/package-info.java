/** Guards OkHttp and Retrofit. */
@NullMarked
package dev.respite.okhttp;

import org.jspecify.annotations.NullMarked;
