/** The built-in tables, one for each platform. Not API. */
@NullMarked
package dev.respite.internal.platforms;

import org.jspecify.annotations.NullMarked;
