/** Calls and replies, whatever the client, and the standard ways to state a time or a quota. */
@NullMarked
package dev.respite.http;

import org.jspecify.annotations.NullMarked;
