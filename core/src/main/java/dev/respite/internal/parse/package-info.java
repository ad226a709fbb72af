/** Parsers for the parts of requests and replies. None of them throws on malformed input. Not API. */
@NullMarked
package dev.respite.internal.parse;

import org.jspecify.annotations.NullMarked;
