/** Each platform's rules: pure functions from a call, its reply and the time to a verdict. */
@NullMarked
package dev.respite.platform;

import org.jspecify.annotations.NullMarked;
